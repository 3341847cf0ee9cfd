"""What traders, hand-overs and the counter add to the snapshot."""

from collections.abc import Collection
from typing import NotRequired
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from typing_extensions import TypedDict

from traders.models.deals import Deal
from world.access.roles import Role
from world.db.compiled import compiled
from world.engine.panels import Fields, PlayerFields
from world.models import Game, Player

RIGHT = "trade"
ROLE = Role("trader", _("Trader"), frozenset({RIGHT}), home="admin:counter")


class DealLine(TypedDict):
    name: str
    count: int


class DealTerms(TypedDict):
    id: str
    trader: str
    gives: list[DealLine]
    gets: list[DealLine]
    # What the player pays. Below zero, they are paid.
    total: int
    currency: str


class OfferField(TypedDict):
    offer: NotRequired[DealTerms]


class CounterField(TypedDict):
    hasCounter: bool


def terms_of(deal: Deal) -> DealTerms:
    return {
        "id": str(deal.pk),
        "trader": deal.trader_name,
        "gives": deal.gives,
        "gets": deal.gets,
        "total": deal.total,
        "currency": deal.game.currency_name,
    }


def is_staffed(game: Game) -> bool:
    return game.crew.filter(role=ROLE.name).exclude(token_fingerprint="").exists()


def _offers(players: Collection[Player]) -> dict[UUID, OfferField]:
    deals = _open_deals([player.pk for player in players])
    return {deal.player_id: {"offer": terms_of(deal)} for deal in deals}


@compiled
def _open_deals(player_ids: list[UUID]) -> QuerySet[Deal]:
    return Deal.objects.filter(player__pk__in=player_ids, state=Deal.State.OPEN).select_related("game")


OF_GAME = Fields(CounterField, lambda game: {"hasCounter": is_staffed(game)})
OF_PLAYER = PlayerFields(OfferField, _offers)


class TraderFields(TypedDict):
    hasTraders: bool


class HandoverFields(TypedDict):
    # Whether the PDA offers them even with no trader. The routes work in every game.
    handovers: bool
