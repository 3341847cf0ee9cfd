"""A player's own state (bag, quests, XP), read for many players in a fixed number of queries."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, cast
from uuid import UUID

from django.db.models import QuerySet

from game.pda.board import NO_TEAM
from game.pda.quest_books import QuestBook, read_books
from game.pda.wire import BagSlot, Identity, OwnState
from world.db.compiled import compiled
from world.messages.models import GmMessage, Message
from world.models import BagEntry, Player
from world.quests.models import Quest
from world.surfaces.pda import pda_parts


class Detector(NamedTuple):
    """The best that a bag holds of each sort. Detectors do not add up."""

    wider_meters: int = 0
    anomaly_meters: int = 0


@dataclass
class Sheet:
    player: Player
    quests: QuestBook
    inventory: list[BagSlot] = field(default_factory=list)
    # Those to this player alone.
    messages: list[GmMessage] = field(default_factory=list)

    # What the systems add to `player`.
    added: dict[str, Any] = field(default_factory=dict)

    @property
    def team(self) -> str:
        return str(self.player.team_id or NO_TEAM)

    @cached_property
    def detector(self) -> Detector:
        return Detector(
            max((slot["detectorMeters"] for slot in self.inventory), default=0),
            max((slot["showsAnomaliesMeters"] for slot in self.inventory), default=0),
        )

    def describe(self, quests: list[Quest], respawning: frozenset[UUID]) -> OwnState:
        team = self.player.team
        identity: Identity = {
            "id": str(self.player.pk),
            "name": self.player.name,
            "xp": self.player.xp,
            "team": {"id": self.team, "name": team.name, "color": team.color} if team else None,
            "money": self.player.money,
        }
        return {
            "player": cast(Identity, {**identity, **self.added}),
            "inventory": self.inventory,
            "quests": self.quests.describe(quests, respawning),
        }


def _describe_entry(entry: BagEntry, slot: int) -> BagSlot:
    item = entry.item
    return {
        **item.gear,
        "id": str(entry.pk),
        "slot": slot,
        "kind": item.kind,
        "name": item.name,
        "rarity": item.rarity,
        "value": item.value,
        "picture": item.picture_url,
        "found": entry.found,
        "resistPercent": item.resist_percent,
        "heals": item.heals,
    }


def read_sheets(game_id: int, player_ids: Collection[UUID]) -> dict[UUID, Sheet]:
    if not player_ids:
        return {}
    books = read_books(_players(game_id, list(player_ids)))
    sheets = {player_id: Sheet(book.player, book) for player_id, book in books.items()}
    found = list(sheets)
    for entry in _bags(found):
        if entry.slot:
            sheets[entry.player_id].inventory.append(_describe_entry(entry, entry.slot))
        else:
            sheets[entry.player_id].quests.unpaid.add(entry.reward_for_id)
    for message in _messages(found):
        if message.player_id:
            sheets[message.player_id].messages.append(message.describe())
    players = [sheet.player for sheet in sheets.values()]
    for part in pda_parts():
        if part.player_fields and players:
            for player_id, fields in part.player_fields.read(players).items():
                sheets[player_id].added.update(fields)
    return sheets


@compiled
def _players(game_id: int, ids: list[UUID]) -> QuerySet[Player]:
    return Player.objects.filter(game_id=game_id, pk__in=ids).select_related("team")


@compiled
def _bags(player_ids: list[UUID]) -> QuerySet[BagEntry]:
    return BagEntry.objects.filter(player__pk__in=player_ids).select_related("item").order_by("slot")


@compiled
def _messages(player_ids: list[UUID]) -> QuerySet[Message]:
    return Message.objects.filter(player__pk__in=player_ids).order_by("pk")
