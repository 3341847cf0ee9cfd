from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from world.access.links import is_local_link, link_with_qr, public_url
from world.admin.base import InGameAdmin
from world.admin.confirming import ask_first, question_page
from world.admin.list_actions import list_action
from world.admin.unused import unused_fields
from world.models import Game, Player, Team
from world.money.admin import unused_money_fields
from world.players import actions
from world.players.queries import real_names_of_namesakes
from world.sessions.current_game import current_game
from world.surfaces.views import spreadsheet
from world.teams import actions as teams

RECENT = 30
POINTS_STAY = _("Points stay with the team that they were won for.")


NO_TEAM = _("No team")
NONE = "none"


class TeamChoice(forms.Form):
    team: Any = forms.ModelChoiceField(None, label=_("Team"), required=False, empty_label=NO_TEAM)

    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(data, initial={"team": game.teams.first()})
        field: Any = self.fields["team"]
        field.queryset = game.teams.all()


class TeamFilter(admin.SimpleListFilter):
    """Django's own would offer every game's teams. With none to offer, it is not shown."""

    title = _("team")
    parameter_name = "team"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, Any]]:
        teams = [(str(team.pk), team.name) for team in Team.objects.filter(game=request.game)]
        return [*teams, (NONE, NO_TEAM)] if teams else []

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if (chosen := self.value()) is None:
            return queryset
        if chosen not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(team=None if chosen == NONE else chosen)


def _used(names: Any, request: Any) -> list[str]:
    unused = unused_fields(request.game) | unused_money_fields(request)
    return [name for name in names if name not in unused]


def cards_page(request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse:
    with_links = [player for player in chosen.select_related("team").order_by("name") if player.join_path]
    join_url = public_url(request, reverse("join-by-code"))
    real_names = real_names_of_namesakes(current_game(request))
    context = {
        "cards": ((one, link_with_qr(request, one.join_path), real_names.get(one.pk)) for one in with_links),
        "join_url": join_url,
        "is_local_link": is_local_link(request),
    }
    return TemplateResponse(request, "players/cards.html", context)


@admin.register(Player)
class PlayerAdmin(InGameAdmin[Player]):
    change_form_template = "players/change_form.html"
    fields = ("name", "team", "leader", "medic")
    list_display = ("name", "team", "medic", "xp", "money", "items_in_bag", "may_join")
    list_select_related = ("team",)
    list_filter = (TeamFilter,)
    search_fields = ("name",)
    ordering = ("name",)
    row_actions = ("print_cards", "reissue", "revoke")
    actions = (*row_actions, "move_to_team", "export_links")

    def get_fields(self, request: Any, obj: Player | None = None) -> Any:
        return _used(self.fields, request)

    def get_list_display(self, request: Any) -> Any:
        return _used(self.list_display, request)

    def get_actions(self, request: Any) -> dict[str, Any]:
        offered = super().get_actions(request)
        if "team" in unused_fields(request.game):
            offered.pop("move_to_team", None)
        return offered

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "team":
            # Without Django's buttons beside it, of which one would delete the whole team.
            return db_field.formfield(empty_label=NO_TEAM, help_text=POINTS_STAY)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return super().get_queryset(request).annotate(bag_size=Count("bag", filter=Q(bag__slot__gt=0)))

    @admin.display(description=_("items in bag"), ordering="bag_size")
    def items_in_bag(self, player: Any) -> int:
        return player.bag_size

    @admin.display(description=_("link works"), boolean=True)
    def may_join(self, player: Player) -> bool:
        return bool(player.token_fingerprint)

    @list_action(_("Print cards"))
    def print_cards(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse:
        return cards_page(request, chosen)

    @list_action(_("Download their join links (CSV)"))
    def export_links(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse:
        rows = (
            (one.name, one.team.name if one.team else "", public_url(request, path), one.join_code)
            for one in chosen.select_related("team").order_by("name")
            if (path := one.join_path)
        )
        return spreadsheet("players.csv", (_("Name"), _("Team"), _("Link"), _("Code")), rows)

    @list_action(_("Move to a team"))
    def move_to_team(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        form = TeamChoice(current_game(request), request.POST if "sure" in request.POST else None)
        if not form.is_valid():
            return question_page(self, request, chosen, POINTS_STAY, form)
        team = form.cleaned_data["team"]
        moved = self.each_row(request, chosen, lambda player: teams.change_team(player=player, team=team))
        self.message_user(request, _("Players moved: %d.") % len(moved))
        return None

    @list_action(_("Issue a new join link"), undoable=False)
    def reissue(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        consequence = _("Their PDAs are signed out, and their cards stop working: you must print new ones.")
        if question := ask_first(self, request, chosen, consequence):
            return question
        self.each_row(request, chosen, lambda player: actions.reissue_access(player=player))
        self.message_user(request, _("New links are ready. The old ones no longer work; progress is kept."))
        return None

    @list_action(_("Revoke access"), undoable=False)
    def revoke(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        consequence = _("Their PDAs are signed out, and they cannot join until you issue a new link.")
        if question := ask_first(self, request, chosen, consequence):
            return question
        self.each_row(request, chosen, lambda player: actions.revoke_access(player=player))
        self.message_user(request, _("Access is revoked and their PDAs are signed out. Progress is kept."))
        return None

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if player := kwargs.get("obj"):
            # The link is as good as the player's password.
            if self.has_change_permission(request, player):
                context["link"] = link_with_qr(request, player.join_path)
            context["bag"] = player.bag.select_related("item").order_by("slot")
            context["attempts"] = player.attempts.order_by("-pk")[:RECENT]
            context["jumps"] = player.jumps.order_by("-pk")[:RECENT]
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: Any, obj: Player, post_url_continue: str | None = None) -> Any:
        if "_addanother" not in request.POST:
            # On to the page with the join link.
            request.POST = request.POST.copy()
            request.POST["_continue"] = "1"
        return super().response_add(request, obj, post_url_continue)

    def write(self, request: HttpRequest, form: Any, change: bool) -> Player:
        values = form.values(*self.fields)
        if change:
            return actions.update_player(player=form.instance, **values)
        return actions.create_player(game=form.game, **values)

    def namesake_warning(self, name: str) -> str:
        return _(
            "Another player is already called “%(name)s”. If this is the same person, delete this "
            "player and use the other. If not, rename one, so that you can tell them apart."
        ) % {"name": name}

    def remove(self, request: HttpRequest, row: Player) -> None:
        actions.delete_player(player=row)
