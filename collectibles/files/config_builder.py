"""The checks that all formats of collectible configs share."""

from typing import Any

from django.utils.translation import gettext as _

from collectibles import rules
from collectibles.rules import Config, RuleDefinition, SpawnDefinition, SpawnKey
from world.files.checking import Checker, Number
from world.models.items import NUMBERS

ID = Number("id", NUMBERS, whole=True, required=True)
ITEM = Number("item", NUMBERS, whole=True, required=True)
X = Number("x", rules.PLAN_UNITS, required=True)
Y = Number("y", rules.PLAN_UNITS, required=True)
RESPAWN = Number("respawn", rules.MINUTES, required=True)
VARIANCE = Number("variance", rules.MINUTES)
START_HOUR = Number("start_hour", rules.START_HOURS, whole=True)
END_HOUR = Number("end_hour", rules.END_HOURS, whole=True)
TO = Number("to", NUMBERS, whole=True, required=True)
MINUTES = Number("minutes", rules.MINUTES, required=True)


class ConfigBuilder(Checker):
    """Takes faulty definitions too, to find their duplicates and loops; `build` never returns them."""

    def __init__(self, file_name: str) -> None:
        super().__init__(file_name)
        self.config = Config(file_name)

    def add_spawn(self, where: str, room: int | None, number: int | None, values: dict[str, Any]) -> None:
        if ("start_hour" in values) != ("end_hour" in values):
            self.report(where, _("give both start_hour and end_hour, or neither."))
        elif values.get("start_hour") is not None and values["start_hour"] == values["end_hour"]:
            self.report(where, _("start_hour and end_hour must differ. Leave both out for all day."))
        if room is None or number is None:
            return
        if SpawnKey(room, number) in self.config.spawns:
            self.report(where, _("duplicate id: the room already has a spawn with it."))
        self.config.spawns[SpawnKey(room, number)] = SpawnDefinition(**values)

    def add_rule(self, where: str, item: int | None, values: dict[str, Any]) -> None:
        if item in self.config.rules:
            self.report(where, _("duplicate rule: the item already has one."))
        elif item is not None:
            self.config.rules[item] = RuleDefinition(**values)

    def build(self) -> Config:
        for loop in rules.find_loops({item: rule.to for item, rule in self.config.rules.items()}):
            chain = " → ".join(map(str, [*loop, loop[0]]))
            self.report("", _("the evolution rules form a loop: %(chain)s.") % {"chain": chain})
        self.finish()
        return self.config
