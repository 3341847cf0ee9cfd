"""A game's set-up, copied into memory. Times are seconds from the start; targets are item and NPC ids."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from artifacts.models import Artifact, Emission, Pool, Timing
from collectibles.models import Collectible, EvolutionRule
from spawns.models import SpawnPoint
from world.geo.ground import Ground
from world.models import Foe, Game, Item, Quest
from world.models.areas import ground_of

HOUR = 3600


@dataclass(frozen=True)
class Task:
    """A quest."""

    id: str
    title: str
    needs: dict[str, int]
    rewards_an_item: bool


@dataclass(frozen=True)
class Script:
    """Its rows are only ever read."""

    game: Game
    start: datetime
    seconds: float
    ground: Ground
    artifacts: list[Artifact]
    pools: list[Pool]
    emissions: list[float]
    points: list[SpawnPoint]
    collectibles: list[Collectible]
    evolution: dict[str, EvolutionRule]
    quests: list[Task]
    items: dict[str, str]
    foes: dict[str, str]

    def moment(self, seconds: float) -> datetime:
        return self.start + timedelta(seconds=seconds)

    def offset(self, moment: datetime) -> float:
        return (moment - self.start).total_seconds()

    def name(self, target: str) -> str:
        return self.items.get(target) or self.foes.get(target, target)

    def lifetime(self, artifact: Artifact) -> tuple[float, float]:
        """Its start and end. Only exact times stay where they are on the calendar."""
        begins = max(self.offset(artifact.starts_at), 0) if artifact.timing == Timing.EXACT else 0
        if artifact.expires_at is None:
            return begins, math.inf
        if artifact.timing == Timing.DURATION:
            return begins, (artifact.expires_at - artifact.starts_at).total_seconds()
        return begins, self.offset(artifact.expires_at)

    def pool_types(self, pool: Pool) -> dict[str, int]:
        return {key: weight for key, weight in pool.types.items() if key in self.items}


def start_of(game: Game) -> datetime:
    return (game.starts_at or timezone.now().replace(second=0, microsecond=0)).astimezone(UTC)


def read_script(game: Game, hours: float) -> Script:
    """Takes no lock and opens no transaction, which on SQLite would hold up every pickup."""
    start = start_of(game)
    artifacts = Artifact.objects.filter(game=game).select_related("type")
    points = SpawnPoint.objects.filter(game=game, enabled=True).select_related("template")
    collectibles = Collectible.objects.filter(game=game).select_related("room", "original_item")
    planned = Emission.objects.filter(game=game, improvised=False)
    strikes = [(one.at - start).total_seconds() for one in planned]
    return Script(
        game=game,
        start=start,
        seconds=hours * HOUR,
        ground=ground_of(game.pk),
        artifacts=list(artifacts.prefetch_related(*Artifact.WITH_TIMETABLE).order_by("created_at", "pk")),
        pools=list(Pool.objects.filter(game=game).order_by("name", "pk")),
        emissions=[at for at in strikes if 0 <= at < hours * HOUR],
        points=list(points.prefetch_related(*SpawnPoint.WITH_TIMETABLE).order_by("created_at", "pk")),
        collectibles=list(collectibles.order_by("room__number", "number")),
        evolution={str(rule.item_id): rule for rule in EvolutionRule.objects.filter(game=game)},
        quests=[_task(quest) for quest in Quest.objects.filter(game=game).prefetch_related("objectives")],
        items={str(pk): name for pk, name in Item.objects.filter(game=game).values_list("pk", "name")},
        foes={str(pk): name for pk, name in Foe.objects.filter(game=game).values_list("pk", "name")},
    )


def _task(quest: Quest) -> Task:
    needs = {str(goal.target_id): goal.count for goal in quest.objectives.all()}
    return Task(str(quest.pk), quest.title, needs, quest.reward_item_id is not None)
