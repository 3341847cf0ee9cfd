"""Limits on wrong guesses at short codes and passwords. Right ones are never counted."""

import math
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext as _

from world.engine.lock import held
from world.models import WrongGuess


class TooManyGuesses(Exception):
    def __init__(self, retry_after: int) -> None:
        super().__init__(_("Too many wrong codes. Try again in %(seconds)d s.") % {"seconds": retry_after})
        self.retry_after = retry_after


@dataclass(frozen=True)
class GuessLimit:
    name: str
    misses: int
    window: timedelta

    def check(self, guesser: object) -> None:
        now = timezone.now()
        misses = WrongGuess.objects.filter(guesser=f"{self.name} {guesser}", expires_at__gt=now)
        for last_allowed in misses.order_by("-expires_at")[self.misses - 1 : self.misses]:
            raise TooManyGuesses(math.ceil((last_allowed.expires_at - now).total_seconds()))

    def count_miss(self, guesser: object) -> None:
        """It outlives the refusal that follows."""
        self._strike(guesser)
        if lock := held():
            lock.if_refused(partial(self._strike, guesser))

    def _strike(self, guesser: object) -> None:
        now = timezone.now()
        WrongGuess.objects.filter(expires_at__lte=now).delete()
        WrongGuess.objects.create(guesser=f"{self.name} {guesser}", expires_at=now + self.window)

    def forgive_all(self) -> None:
        WrongGuess.objects.filter(guesser__startswith=f"{self.name} ").delete()
