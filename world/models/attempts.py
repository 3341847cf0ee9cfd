"""What a GM needs to settle a dispute. Not history: nothing here changes the game."""

from datetime import datetime

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from world.geo.fixes import Fix
from world.geo.geometry import Place, distance
from world.models.players import Player
from world.models.purposes import Secret


class Attempt(models.Model):
    purpose = Secret(whereabouts=True)

    class Action(models.TextChoices):
        START = "start", _("Start a hold")
        COMPLETE = "complete", _("Finish a hold")
        ATTACK = "attack", _("Attack")
        KILL_CODE = "kill code", _("Enter an actor's code")
        ENTER = "enter", _("Enter a room")
        TAKE = "take", _("Take")

    class Outcome(models.TextChoices):
        """What became of an attempt that was not refused."""

        DONE = "done", _("Done")
        WON = "won", _("Won")
        STARTED = "started", _("Hold started")
        HOLDING = "holding", _("Holding now")
        HELD = "held", _("Held to the end")
        BROKEN_OFF = "broken-off", _("Broken off")
        LAPSED = "lapsed", _("Lapsed: the phone never finished it")
        FINISH_REFUSED = "finish-refused", _("Held, but the finish was refused")
        GONE = "gone", _("Moved or removed during the hold")
        RELEASED = "released", _("Released by a game master")
        PAUSED = "paused", _("Released by a pause")
        GAME_OVER = "game-over", _("Released by the game's end")
        ACCESS_ENDED = "access-ended", _("Released: the player's link ended")

    player = models.ForeignKey(Player, models.CASCADE, related_name="attempts")
    at = models.DateTimeField()
    action = models.CharField(max_length=12, choices=Action)
    target = models.CharField(max_length=200, blank=True)
    meters = models.FloatField(null=True)
    accuracy = models.FloatField(null=True)
    # Empty if it succeeded.
    refusal = models.CharField(max_length=24, blank=True)
    # What a refused player was told. For a hold that began: its `Outcome`, or what `begin_hold` notes.
    message = models.CharField(max_length=300, blank=True)
    winner = models.CharField(max_length=100, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.action} {self.target}"

    def aim(self, target: object, fix: Fix | None = None, place: Place | None = None) -> None:
        self.target = str(target)[:200]
        self.meters = distance(fix.place, place) if fix and place else None

    def lost_to(self, winner: Player | None) -> None:
        self.winner = winner.name if winner else ""

    def begin_hold(self, marker_id: str, lapses_at: datetime) -> None:
        self.message = f"{self.holding(marker_id)}{lapses_at.isoformat()}"

    @classmethod
    def holding(cls, marker_id: str) -> str:
        """How the message of a hold begins until its end is noted."""
        return f"{cls.Outcome.HOLDING} {marker_id} "

    @property
    def outcome(self) -> "Attempt.Outcome | None":
        if self.refusal:
            return None
        if self.action != self.Action.START:
            return self.Outcome.WON if self.action == self.Action.COMPLETE else self.Outcome.DONE
        noted, *hold = self.message.split(" ")
        if noted not in self.Outcome.values:
            return self.Outcome.STARTED
        if hold and datetime.fromisoformat(hold[-1]) <= timezone.now():
            return self.Outcome.LAPSED
        return self.Outcome(noted)


class Jump(models.Model):
    """Two fixes further apart than anyone could have travelled. Bad GPS does it too, so it is only shown."""

    purpose = Secret(whereabouts=True)

    player = models.ForeignKey(Player, models.CASCADE, related_name="jumps")
    at = models.DateTimeField()
    meters = models.FloatField()
    seconds = models.FloatField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.meters:.0f} m in {self.seconds:.0f} s"
