"""One player's card and their attempts. A marshal has no player admin."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from world.access.links import link_with_qr
from world.access.roles import OWN, RUN, needs
from world.admin.base import actor
from world.models import Game
from world.players.actions import reissue_access
from world.players.admin import RECENT, cards_page
from world.surfaces.views import Rights, game_page, show


@game_page
@needs(RUN)
def player_card(request: HttpRequest, game: Game, player_id: UUID) -> HttpResponse:
    player = get_object_or_404(game.players, pk=player_id)
    # Whom an owner has shut out, only an owner lets back in.
    may_reissue = bool(player.token_fingerprint) or Rights(request)[OWN]
    if "reissue" in request.POST and may_reissue:
        reissue_access(player=player, by=actor(request))
        messages.success(request, _("New links are ready. The old ones no longer work; progress is kept."))
        return redirect("admin:player-card", player.pk)
    if "print" in request.GET:
        return cards_page(request, game.players.filter(pk=player.pk))
    link = link_with_qr(request, player.join_path)
    return show(
        request, "crew/player_card.html", player.name, player=player, link=link, may_reissue=may_reissue
    )


@game_page
@needs(RUN)
def attempts(request: HttpRequest, game: Game, player_id: UUID) -> HttpResponse:
    """For whoever must decide whether to grant an item."""
    player = get_object_or_404(game.players, pk=player_id)
    title, recent = f"{_('Recent attempts')}: {player}", player.attempts.order_by("-pk")[:RECENT]
    return show(request, "crew/attempts.html", title, attempts=recent)
