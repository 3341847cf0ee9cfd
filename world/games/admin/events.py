from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.html import format_html
from django.utils.text import smart_split, unescape_string_literal
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from world.admin.base import ReadOnlyAdmin
from world.engine.history import details_text
from world.engine.systems import event_label
from world.models import Event, Game
from world.sessions.current_game import current_game


class KindFilter(admin.SimpleListFilter):
    title = _("what happened")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        kinds = model_admin.get_queryset(request).order_by().values_list("kind", flat=True).distinct()
        return sorted(((kind, event_label(kind)) for kind in kinds), key=lambda choice: choice[1].casefold())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> QuerySet[Event]:
        return queryset.filter(kind=self.value()) if self.value() else queryset


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin[Event]):
    list_display = ("time", "happened", "label", "player", "actor", "number")
    fields = ("number", "time", "happened", "label", "player", "actor", "details")
    list_filter = (KindFilter,)
    # Shows the search box; `get_search_results` does the searching.
    search_fields = ("label", "actor")
    ordering = ("-number",)

    @admin.display(description=_("time"), ordering="number")
    def time(self, event: Event) -> str:
        arrived = f"{timezone.localtime(event.at):%Y-%m-%d %H:%M:%S}"
        if not (claimed := event.data.get("happened_at")):
            return arrived
        happened = f"{timezone.localtime(parse_datetime(claimed)):%Y-%m-%d %H:%M:%S}"
        if happened == arrived:
            return arrived
        note = gettext("by the phone: %(time)s") % {"time": happened}
        return format_html("{}<br><small>{}</small>", arrived, note)

    @admin.display(description=_("what happened"), ordering="kind")
    def happened(self, event: Event) -> str:
        return event_label(event.kind)

    @admin.display(description=_("details"))
    def details(self, event: Event) -> str:
        return details_text(event.data)

    @admin.display(description=_("player"))
    def player(self, event: Any) -> str:
        return str(event.player_name or self.get_empty_value_display())

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        page = super().get_changelist_instance(request)
        if page.result_count:
            _name_players(current_game(request), list(page.result_list))
        return page

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Event | None:
        event = super().get_object(request, *args, **kwargs)
        if event:
            _name_players(current_game(request), [event])
        return event

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Event], search_term: str
    ) -> tuple[QuerySet[Event], bool]:
        for term in smart_split(search_term):
            quoted = term[0] in "\"'" and term[0] == term[-1]
            words = unescape_string_literal(term) if quoted else term
            queryset = queryset.filter(_mentions(current_game(request), words))
        return queryset, False


def _deletions(game: Game) -> QuerySet[Event]:
    """Their labels are all that is left of deleted players' names."""
    return game.events.filter(kind="player.deleted")


def _mentions(game: Game, words: str) -> Q:
    return (
        Q(label__icontains=words)
        | Q(actor__icontains=words)
        | Q(player_id__in=game.players.filter(name__icontains=words).values("pk"))
        | Q(player_id__in=_deletions(game).filter(label__icontains=words).values("player_id"))
    )


def _name_players(game: Game, events: Sequence[Any]) -> None:
    """Sets `player_name` on each event, in two queries at most."""
    ids = {event.player_id for event in events if event.player_id}
    names: dict[Any, str] = dict(game.players.filter(pk__in=ids).values_list("pk", "name"))
    gone = _deletions(game).filter(player_id__in=ids - names.keys()).values_list("player_id", "label")
    names |= {pk: gettext("%(name)s (deleted)") % {"name": name} for pk, name in gone}
    for event in events:
        event.player_name = names.get(event.player_id, "")
