"""Tags in a rehearsal. The server does not know where they hang, so each is a search that starts at camp."""

import math
from collections import Counter
from typing import NamedTuple

from django.utils.translation import gettext as _

from tags.actions import SCAN
from tags.models import Tag, tags_of
from world.rehearsal.part import Part
from world.rehearsal.script import Script
from world.rehearsal.stage import Spot, Stage
from world.rehearsal.supply import Supplies

SEARCH_SECONDS = 300
# The most that a rehearsal takes.
MOST_PLAYERS = 2000


class Stock(NamedTuple):
    tag: Tag
    # How often it can be claimed.
    finds: int


class TagSpot(Spot):
    kind = "tag"
    serves_each_once = True

    def __init__(self, stage: Stage, stock: Stock) -> None:
        super().__init__(stage, stock.tag, None)
        self.finds = stock.finds

    @property
    def is_on_every_map(self) -> bool:
        return False

    def search_seconds(self, speed: float) -> float:
        return SEARCH_SECONDS

    def begin(self) -> None:
        self.stage.at(0, self.show_in_phase, str(self.row.item_id))

    def taken(self) -> None:
        if self.takes < self.finds:
            self.show_in_phase(str(self.row.item_id))


def _read(script: Script) -> list[Stock]:
    """Tags for everyone that meet every quest's need do so for any crowd. Fewer count once a player."""
    tags = list(tags_of(script.game).filter(voided=False))
    each = Counter(str(tag.item_id) for tag in tags if tag.mode == Tag.Mode.PER_PLAYER)

    def finds(tag: Tag) -> int:
        if tag.mode == Tag.Mode.ONCE:
            return 1
        target = str(tag.item_id)
        needed = max((quest.needs.get(target, 0) for quest in script.quests), default=0)
        return MOST_PLAYERS if 0 < needed <= each[target] else script.players

    return [Stock(tag, finds(tag)) for tag in tags]


def _supply(script: Script, stocks: list[Stock], found: Supplies) -> None:
    for tag, finds in stocks:
        if not tag.item_id or script.usable_span(tag).is_empty:
            continue
        supply = found[str(tag.item_id)]
        supply.add(finds)
        if tag.mode == Tag.Mode.PER_PLAYER and not supply.caveat:
            supply.caveat = _("A tag for every player serves each of them only once.")


def _scans(script: Script, stocks: list[Stock], target_ids: tuple[str, ...]) -> float:
    for tag, _finds in stocks:
        if (str(tag.pk),) == target_ids and not script.usable_span(tag).is_empty:
            return 1 if tag.mode == Tag.Mode.ONCE else math.inf
    return 0


PART = Part(
    read=_read,
    spots=lambda stage, stocks: [TagSpot(stage, stock) for stock in stocks if stock.tag.item_id],
    supply=_supply,
    capacities={SCAN: _scans},
    models={TagSpot.kind: Tag},
)
