"""What is planned in a game, by the core and by the systems."""

from dataclasses import replace
from datetime import UTC, datetime

from django.utils import timezone

from world.engine.plans import Plan
from world.engine.systems import System, declared
from world.models import Game

NEVER = datetime.max.replace(tzinfo=UTC)


def plans_of(game: Game) -> list[Plan]:
    """In order of time, and then those that wait for a GM."""
    plans = [plan for system in declared() for plan in system.timeline(game)]
    if game.over_since(timezone.now()):
        plans = [replace(plan, start_route="", end_route="", held_up=None) for plan in plans]
    return sorted(plans, key=lambda plan: plan.starts_at or NEVER)


def subjects() -> list[str]:
    """Events about these may change the timeline."""
    return [system.subject for system in declared() if system.timeline is not System.timeline]
