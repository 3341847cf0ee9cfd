"""Celery beat's scheduler. Its own would send nothing for as long as the clock had been put back."""

from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    def tick(self, *args: Any, **named: Any) -> float:
        """Sends what is due, and says how long to sleep."""
        now, waits = self.app.now(), [self.max_interval]
        for entry in self.schedule.values():
            entry.last_run_at = min(entry.last_run_at, now)
            is_due, wait = entry.is_due()
            if is_due:
                entry.last_run_at = now
                self.apply_entry(entry, producer=self.producer)
            waits.append(0 if is_due else wait)
        return float(min(waits))
