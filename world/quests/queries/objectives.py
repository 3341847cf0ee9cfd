"""The kinds of objective: the core's four, and those that systems declare in `System.objective_kinds`."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext_lazy as _

from world.engine.objectives import ObjectiveKind
from world.engine.systems import declared
from world.models import Item
from world.models.teams import admits
from world.quests.models import Objective

COLLECT = ObjectiveKind("collect", _("Collect"), Objective, ("item",))
KILL = ObjectiveKind("kill", _("Kill"), Objective, ("foe",))
VISIT = ObjectiveKind("visit", _("Visit an area"), Objective, ("area",), counted=False, timed=True)
CONFIRM = ObjectiveKind("confirm", _("Have a marshal confirm"), Objective)
CORE_KINDS = (COLLECT, KILL, VISIT, CONFIRM)


class Goal(NamedTuple):
    """An objective as a GM states it. With no `kind`, an item is to be collected and a foe to be killed."""

    target: Any
    needed: int
    kind: str = ""
    seconds: int = 0
    # What players read in place of the target's name. A kind with no target needs it.
    text: str = ""
    second_target: Any = None

    @property
    def kind_name(self) -> str:
        return self.kind or (COLLECT if isinstance(self.target, Item) else KILL).name

    @property
    def targets(self) -> list[Any]:
        return [one for one in (self.target, self.second_target) if one is not None]

    @property
    def name(self) -> str:
        return self.text or " → ".join(map(_name_of, self.targets))

    def name_for(self, team_id: UUID | None) -> str:
        """A game from before `secrecy` may ask players for what they must not know of."""
        names = (
            _name_of(one) if admits(getattr(one, "team_ids", ()), team_id) else "?" for one in self.targets
        )
        return self.text or " → ".join(names)


def _name_of(target: Any) -> str:
    return getattr(target, "name", "") or str(target)


@cache
def objective_kinds() -> dict[str, ObjectiveKind]:
    added = (kind for system in declared() for kind in system.objective_kinds)
    return {kind.name: kind for kind in (*CORE_KINDS, *added)}


def goals_of(objectives: Iterable[Objective]) -> dict[int, Goal]:
    """By the objective's id. One query for each system's kind among them; prefetch `CORE_TARGETS`."""
    objectives, kinds = list(objectives), objective_kinds()
    holders: dict[int, Any] = {one.pk: one for one in objectives}
    for name in {one.kind for one in objectives} & kinds.keys():
        if (kind := kinds[name]).table is not Objective:
            ids = [one.pk for one in objectives if one.kind == name]
            table: Any = kind.table
            rows = table._default_manager.filter(objective__in=ids).select_related(*kind.targets)
            holders |= {row.objective_id: row for row in rows}
    goals = {}
    for one in objectives:
        # The system that knew its kind may have been removed.
        names = kinds[one.kind].targets if one.kind in kinds else ()
        first, second, *_rest = [*(getattr(holders[one.pk], name, None) for name in names), None, None]
        goals[one.pk] = Goal(first, one.count, one.kind, one.seconds, one.text, second)
    return goals


CORE_TARGETS = ("objectives__item", "objectives__foe", "objectives__area")
