"""Reads a game into a script."""

from datetime import UTC, datetime

from django.utils import timezone

from world.engine import systems
from world.models import Foe, Game, Item, Quest
from world.models.areas import ground_of
from world.rehearsal.script import HOUR, Script, Task


def start_of(game: Game) -> datetime:
    return (game.starts_at or timezone.now().replace(second=0, microsecond=0)).astimezone(UTC)


def read_script(game: Game, hours: float) -> Script:
    """Takes no lock and opens no transaction, which on SQLite would hold up every pickup."""
    script = Script(
        game=game,
        start=start_of(game),
        seconds=hours * HOUR,
        ground=ground_of(game.pk),
        quests=[_task(quest) for quest in Quest.objects.filter(game=game).prefetch_related("objectives")],
        items={str(pk): name for pk, name in Item.objects.filter(game=game).values_list("pk", "name")},
        foes={str(pk): name for pk, name in Foe.objects.filter(game=game).values_list("pk", "name")},
    )
    script.set_ups.update({part: part.read(script) for part in systems.parts("rehearsal")})
    return script


def _task(quest: Quest) -> Task:
    needs = {str(goal.target_id): goal.count for goal in quest.objectives.all()}
    return Task(str(quest.pk), quest.title, needs, quest.reward_item_id is not None)
