"""What a GM needs to settle a dispute. Not history: nothing here changes the game."""

from django.db import models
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

    player = models.ForeignKey(Player, models.CASCADE, related_name="attempts")
    at = models.DateTimeField()
    action = models.CharField(max_length=12, choices=Action)
    target = models.CharField(max_length=200, blank=True)
    meters = models.FloatField(null=True)
    accuracy = models.FloatField(null=True)
    # Empty if it succeeded.
    refusal = models.CharField(max_length=24, blank=True)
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
