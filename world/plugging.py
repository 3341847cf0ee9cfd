"""Takes the systems' declarations in, once every model is loaded."""

from django.core import checks

from world.actions.playing import GATE
from world.checks.declarations import check_systems, is_well_formed
from world.engine import event_labels, money, schedule
from world.engine.systems import declared
from world.templatetags import refusals


def plug_in() -> None:
    checks.register(check_systems, "systems")
    # The checks say what is wrong with the others.
    systems = [system for system in declared() if is_well_formed(system)]
    schedule.complete(systems)
    for system in systems:
        GATE.update(system.bars)
        money.LABELS.update(system.money_labels)
        event_labels.LABELS.update(system.event_labels)
        refusals.LABELS.update(system.refusal_labels)
        refusals.ATTEMPT_LABELS.update(system.attempt_labels)
