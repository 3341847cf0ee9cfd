"""Collectibles on the stage, by the rules in `collectibles.rules`."""

from collectibles import rules
from collectibles.models import Collectible
from game.rehearsal.stage import Spot


class RoomSpot(Spot):
    kind = "collectible"
    row: Collectible

    def begin(self) -> None:
        row, script = self.row, self.stage.script
        window = rules.window_at(self.stage.moment, script.game.zone, row.start_hour, row.end_hour)
        self._turns_at = script.offset(window.until) if window.until else script.seconds
        if window.is_open:
            self._lay_down(str(row.original_item_id))
        else:
            self.hide()
            self.later(self._turns_at, self.begin)

    def taken(self) -> None:
        self.later(self._after(self.row.respawn, self.row.variance), self.begin)

    def _lay_down(self, item: str) -> None:
        self.show(item)
        self.later(self._turns_at, self.begin)
        if rule := self.stage.script.evolution.get(item):
            self.later(self._after(rule.minutes, rule.variance), lambda: self._lay_down(str(rule.becomes_id)))

    def _after(self, minutes: float, variance: float) -> float:
        return self.stage.now + rules.roll_delay(minutes, variance, self.stage.rng).total_seconds()
