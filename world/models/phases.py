import uuid
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.purposes import SetUp
from world.models.timed import Timed


class Phase(Timed):
    """A chapter of the story. What belongs to it is in play only while it runs."""

    purpose = SetUp()
    waits_for_resume = True

    class State(models.TextChoices):
        WAITING = "waiting", _("Not started")
        RUNNING = "running", _("Running")
        ENDED = "ended", _("Ended")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("name"), max_length=100)
    starts_at = models.DateTimeField(
        _("starts"), null=True, blank=True, help_text=_("Empty: when you start it on the console.")
    )
    ends_at = models.DateTimeField(
        _("ends"), null=True, blank=True, help_text=_("Empty: when you end it on the console.")
    )
    message = models.CharField(
        _("message"), max_length=500, blank=True, help_text=_("Sent to everyone when it starts.")
    )
    state = models.CharField(_("state"), max_length=8, choices=State, default=State.WAITING, editable=False)
    # When its latest run really began and ended. One that was called off has only the end.
    started_at = models.DateTimeField(null=True, editable=False)
    ended_at = models.DateTimeField(null=True, editable=False)
    # A GM started it after its planned end, or skipped that end. It then runs until a GM ends it.
    is_overtime = models.BooleanField(default=False, editable=False)

    class Meta(Timed.Meta):
        verbose_name = _("phase")
        verbose_name_plural = _("phases")
        ordering = [models.F("starts_at").asc(nulls_last=True), "name", "id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": _("The end must come after the start.")})

    @property
    def next_change_at(self) -> datetime | None:
        if self.state == self.State.WAITING:
            return self.starts_at or self.ends_at
        return self.ends_at if self.state == self.State.RUNNING and not self.is_overtime else None


# For a query on a model that extends `InPhase`.
IN_PLAY = models.Q(phase=None) | models.Q(phase__state=Phase.State.RUNNING)


class InPhase(models.Model):
    phase = models.ForeignKey(
        Phase,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("phase"),
        help_text=_("In play only while this phase runs."),
    )

    class Meta:
        abstract = True

    @property
    def is_in_play(self) -> bool:
        return self.phase is None or self.phase.state == Phase.State.RUNNING
