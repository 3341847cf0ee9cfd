import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from world.models import Game, Player
from world.models.purposes import Play, Secret
from world.models.stays import Stay


class Alert(models.Model):
    purpose = Play(outlives_reset=True)

    class Kind(models.TextChoices):
        SOS = "sos", _("Call for help")
        NO_GO = "no-go", _("On forbidden ground")

    class State(models.TextChoices):
        OPEN = "open", _("Nobody has taken it")
        TAKEN = "taken", pgettext_lazy("alert", "Taken")
        CLOSED = "closed", _("Closed")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    # The player's latest words, or the forbidden ground's name.
    text = models.TextField(blank=True)
    raised_at = models.DateTimeField()
    # Counts a game's alerts, since two may be raised at one time.
    number = models.PositiveIntegerField()
    taken_by = models.CharField(max_length=200, blank=True)
    taken_at = models.DateTimeField(null=True)
    # Empty if the player withdrew the call.
    closed_by = models.CharField(max_length=200, blank=True)
    closed_at = models.DateTimeField(null=True)
    # Since it was taken, the player has said more or withdrawn it, and no GM has acknowledged that.
    is_unseen = models.BooleanField(default=False)
    # The player has said that they need no help, or has left the forbidden ground.
    is_over = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("alert")
        verbose_name_plural = _("alerts")
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(
                fields=["player"],
                condition=models.Q(kind="sos") & ~models.Q(state="closed"),
                name="one_open_call_per_player",
            )
        ]

    def __str__(self) -> str:
        return self.player.name

    @property
    def needs_attention(self) -> bool:
        return self.is_unseen or (self.state == self.State.OPEN and not self.is_over)


class AlertUpdate(models.Model):
    """One of the texts that a caller has sent."""

    purpose = Play(outlives_reset=True)

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="updates")
    text = models.TextField()
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class AlertPosition(models.Model):
    """Apart from the alert, which outlives the erasing of positions."""

    purpose = Secret(whereabouts=True)

    alert = models.OneToOneField(Alert, models.CASCADE, primary_key=True, related_name="position")
    latitude = models.FloatField()
    longitude = models.FloatField()
    accuracy = models.FloatField(null=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.latitude}, {self.longitude}"


class Trespass(Stay):
    purpose = Secret(whereabouts=True)

    def __str__(self) -> str:
        return self.fence
