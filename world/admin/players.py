from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from world.access.links import is_local_link, link_with_qr, public_url
from world.actions import players
from world.admin.base import InGameAdmin
from world.admin.confirming import ask_first
from world.models import Player

RECENT = 30


def cards_page(request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse:
    """Rendered later than this, so that the QR codes are not drawn under the game's lock."""
    with_links = [player for player in chosen.order_by("name") if player.join_path]
    join_url = public_url(request, reverse("join-by-code"))
    context = {
        "cards": ((player, link_with_qr(request, player.join_path)) for player in with_links),
        "join_url": join_url,
        "is_local_link": is_local_link(request),
    }
    return TemplateResponse(request, "console/cards.html", context)


@admin.register(Player)
class PlayerAdmin(InGameAdmin[Player]):
    change_form_template = "admin/player_change_form.html"
    fields = ("name",)
    list_display = ("name", "xp", "items_in_bag", "may_join")
    search_fields = ("name",)
    ordering = ("name",)
    actions = ("print_cards", "reissue", "revoke")
    row_actions = actions

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return super().get_queryset(request).annotate(bag_size=Count("bag", filter=Q(bag__slot__gt=0)))

    @admin.display(description=_("items in bag"), ordering="bag_size")
    def items_in_bag(self, player: Any) -> int:
        return player.bag_size

    @admin.display(description=_("link works"), boolean=True)
    def may_join(self, player: Player) -> bool:
        return bool(player.token_fingerprint)

    @admin.action(description=_("Print cards"), permissions=["change"])
    def print_cards(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse:
        return cards_page(request, chosen)

    @admin.action(description=_("Issue a new join link"), permissions=["change"])
    def reissue(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        consequence = _("Their PDAs are signed out, and their cards stop working: you must print new ones.")
        if question := ask_first(self, request, chosen, consequence):
            return question
        for player in chosen:
            players.reissue_access(player=player)
        self.message_user(request, _("New links are ready. The old ones no longer work; progress is kept."))
        return None

    @admin.action(description=_("Revoke access"), permissions=["change"])
    def revoke(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        consequence = _("Their PDAs are signed out, and they cannot join until you issue a new link.")
        if question := ask_first(self, request, chosen, consequence):
            return question
        for player in chosen:
            players.revoke_access(player=player)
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
        if change:
            return players.rename_player(player=form.instance, name=form.instance.name)
        return players.create_player(game=form.game, name=form.instance.name)

    def namesake_warning(self, name: str) -> str:
        return _(
            "Another player is already called “%(name)s”. If this is the same person, delete this "
            "player and use the other. If not, rename one, so that you can tell them apart."
        ) % {"name": name}

    def remove(self, request: HttpRequest, row: Player) -> None:
        players.delete_player(player=row)
