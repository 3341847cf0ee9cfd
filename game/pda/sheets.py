"""A player's own state (bag, quests, XP), read for many players in a fixed number of queries."""

from collections.abc import Collection
from dataclasses import dataclass, field
from operator import itemgetter
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from game.pda.wire import BagSlot, GmMessage, OwnState, QuestState
from world.db.compiled import compiled
from world.models import BagEntry, Message, Objective, Player, Quest, QuestRun

RESPAWNING_MESSAGE = gettext_noop("Artifact respawning, check back later")
MESSAGES_KEPT = 5


@dataclass
class Sheet:
    player: Player
    inventory: list[BagSlot] = field(default_factory=list)
    # The quests whose reward waits for a free slot.
    unpaid: set[UUID | None] = field(default_factory=set)
    # Those to this player alone.
    messages: list[GmMessage] = field(default_factory=list)
    runs: dict[UUID, QuestRun] = field(default_factory=dict)

    def needed_targets(self, quests: list[Quest]) -> frozenset[UUID]:
        return frozenset(
            objective.target_id
            for quest in quests
            if self._status(quest) == "active"
            for objective in self._unfinished(quest)
        )

    def describe(self, quests: list[Quest], respawning: frozenset[UUID]) -> OwnState:
        return {
            "player": {"id": str(self.player.pk), "name": self.player.name, "xp": self.player.xp},
            "inventory": self.inventory,
            "quests": [self._describe_quest(quest, respawning) for quest in quests],
        }

    def _status(self, quest: Quest) -> str:
        run = self.runs.get(quest.pk)
        return "available" if run is None else "active" if run.active else "completed"

    def _progress(self, objective: Objective) -> int:
        run = self.runs.get(objective.quest_id)
        if run is None:
            return 0
        return (
            min(run.tally.get(str(objective.target_id), 0), objective.count)
            if run.active
            else objective.count
        )

    def _unfinished(self, quest: Quest) -> list[Objective]:
        return [goal for goal in quest.objectives.all() if self._progress(goal) < goal.count]

    def _describe_quest(self, quest: Quest, respawning: frozenset[UUID]) -> QuestState:
        needed = {objective.target_id for objective in self._unfinished(quest)}
        return {
            "id": str(quest.pk),
            "title": quest.title,
            "description": quest.description,
            "status": self._status(quest),
            "message": RESPAWNING_MESSAGE if needed and needed <= respawning else "",
            "objectives": [
                {
                    "kind": goal.kind,
                    "name": goal.target.name,
                    "count": goal.count,
                    "progress": self._progress(goal),
                }
                for goal in quest.objectives.all()
            ],
            "repeatable": quest.repeatable,
            "completions": self.runs[quest.pk].completions if quest.pk in self.runs else 0,
            "rewardXp": quest.reward_xp,
            "rewardItem": quest.reward_item.name if quest.reward_item else None,
            "rewardWaiting": quest.pk in self.unpaid,
        }


def _describe_entry(entry: BagEntry, slot: int) -> BagSlot:
    item = entry.item
    return {
        "id": str(entry.pk),
        "slot": slot,
        "kind": item.kind,
        "name": item.name,
        "rarity": item.rarity,
        "value": item.value,
        "picture": item.picture_url,
    }


def read_sheets(game_id: int, player_ids: Collection[UUID]) -> dict[UUID, Sheet]:
    if not player_ids:
        return {}
    sheets = {player.pk: Sheet(player) for player in _players(game_id, list(player_ids))}
    found = list(sheets)
    for entry in _bags(found):
        if entry.slot:
            sheets[entry.player_id].inventory.append(_describe_entry(entry, entry.slot))
        else:
            sheets[entry.player_id].unpaid.add(entry.reward_for_id)
    for run in _runs(found):
        sheets[run.player_id].runs[run.quest_id] = run
    for message in _messages(found):
        if message.player_id:
            sheets[message.player_id].messages.append(message.describe())
    return sheets


def read_broadcasts(game_id: int) -> list[GmMessage]:
    return [message.describe() for message in Message.to_all(game_id)[:MESSAGES_KEPT]]


def last_messages(own: list[GmMessage], broadcasts: list[GmMessage]) -> list[GmMessage]:
    return sorted([*own, *broadcasts], key=itemgetter("id"))[-MESSAGES_KEPT:]


def read_quests(game_id: int) -> list[Quest]:
    quests = Quest.objects.filter(game_id=game_id).select_related("reward_item")
    return list(quests.prefetch_related("objectives__item", "objectives__foe"))


@compiled
def _players(game_id: int, ids: list[UUID]) -> QuerySet[Player]:
    return Player.objects.filter(game_id=game_id, pk__in=ids)


@compiled
def _bags(player_ids: list[UUID]) -> QuerySet[BagEntry]:
    return BagEntry.objects.filter(player__pk__in=player_ids).select_related("item").order_by("slot")


@compiled
def _runs(player_ids: list[UUID]) -> QuerySet[QuestRun]:
    return QuestRun.objects.filter(player__pk__in=player_ids)


@compiled
def _messages(player_ids: list[UUID]) -> QuerySet[Message]:
    return Message.objects.filter(player__pk__in=player_ids).order_by("pk")
