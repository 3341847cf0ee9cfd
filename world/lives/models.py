from datetime import datetime
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models import Player, Timed
from world.models.purposes import Play, Secret
from world.models.stays import Stay

# Released migrations made these tables in that app.
APP_LABEL = "hazards"
DEAD = models.Q(died_at__isnull=False)
WOUNDED = models.Q(wounded_at__isnull=False)


class Tally(models.Model):
    """What a return changes. A past death keeps it as it was, in case that death is undone."""

    dose = models.FloatField(default=0)
    # No time up to here counts toward the dose, nor that in the spans, which have been counted.
    dosed_until = models.DateTimeField(null=True)
    dosed_spans = models.JSONField(default=list)
    # Where they last returned, if that base has a limit, and how often in a row.
    last_base_key = models.CharField(max_length=64, blank=True, default="")
    last_base_uses = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    def tally(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in Tally._meta.fields}


class Life(Timed, Tally):
    """A player with no row is alive, and has no dose. Its timer is their bleed-out or their return."""

    purpose = Play()
    running_timers = {"dead_since": DEAD, "at_base_since": DEAD, "struck_by_timer": models.Q(backlog="death")}

    class Cause(models.TextChoices):
        DOSE = "dose", _("Dose")
        HIT = "hit", _("Hit")
        MARSHAL = "marshal", _("A marshal's word")
        EMISSION = "emission", _("Emission")
        BLEEDING = "bleeding", _("Bled out")

    class Doubt(models.TextChoices):
        """Why an emission spared them."""

        UNSEEN = "unseen"
        SILENT = "silent"
        POOR = "poor"
        NEAR = "near"
        # Outside, but their PDA may not have warned them.
        UNWARNED = "unwarned"

    class Backlog(models.TextChoices):
        """What was decided for many players at once, and is still to be done for this one."""

        DEATH = "death"
        # Tell that they were put on the list of the spared, or taken off it.
        LISTING = "listing"
        # Plan their return again.
        WAIT = "wait"

    player = models.OneToOneField(Player, models.CASCADE, related_name="+")
    deaths = models.PositiveIntegerField(default=0)
    # Of the last deadly emission, if it found no recent fix of theirs.
    spared_at = models.DateTimeField(null=True)
    spared_reason = models.CharField(max_length=8, choices=Doubt, blank=True, default="")
    # Whether they say that they were in a shelter.
    spared_answer = models.BooleanField(null=True)
    # A GM has ruled on every emission up to this one.
    ruled_until = models.DateTimeField(null=True)
    backlog = models.CharField(max_length=8, choices=Backlog, blank=True, default="")
    # For a death in the backlog: when the emission struck, and the same on the timers' clock.
    struck_at = models.DateTimeField(null=True)
    struck_by_timer = models.DateTimeField(null=True)

    # Loot codes are numbered by the deaths, and by these, which belonged to deaths that were undone.
    skipped_codes = models.PositiveIntegerField(default=0)
    # The number of their latest wound, and how many were treated in this life.
    wounds = models.PositiveIntegerField(default=0)
    treatments = models.PositiveIntegerField(default=0)
    # Of the present wound. The wounded are alive.
    wounded_at = models.DateTimeField(null=True)
    wound_code = models.CharField(max_length=16, blank=True, default="")

    # The rest is of the present death.
    died_at = models.DateTimeField(null=True)
    cause = models.CharField(max_length=8, choices=Cause, blank=True)
    loot_code = models.CharField(max_length=16, blank=True)
    # What a looter took, once one has.
    loot = models.JSONField(null=True)
    # These two are on the timers' clock, which a pause and fast-forward move.
    dead_since = models.DateTimeField(null=True)
    at_base_since = models.DateTimeField(null=True)
    base_key = models.CharField(max_length=64, blank=True, default="")

    class Meta(Timed.Meta):
        app_label = APP_LABEL
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["game", "loot_code"], condition=~models.Q(loot_code=""), name="one_body_per_loot_code"
            )
        ]

    def __str__(self) -> str:
        return str(self.player)

    @property
    def alive(self) -> bool:
        return self.died_at is None

    @property
    def returns_at(self) -> datetime | None:
        return None if self.alive else self.timer_at

    @property
    def loot_number(self) -> int:
        """Of their latest death's loot code."""
        return self.deaths + self.skipped_codes

    def uses_of(self, base_key: str) -> int:
        return self.last_base_uses if base_key == self.last_base_key else 0

    def wait_until(self, returns_at: datetime | None) -> None:
        """A backlog stays due. It goes by the calendar, so that a pause does not hold it up."""
        self.set_deadlines(timer=returns_at, calendar=self.calendar_at if self.backlog else None)

    def lives_left(self, limit: int | None) -> int | None:
        """With the one that they are living."""
        return None if limit is None else max(limit - self.deaths, int(self.alive))


class PastDeath(Tally):
    """A time in which a player was dead, to judge what their phone sends late."""

    purpose = Play()

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    since = models.DateTimeField()
    until = models.DateTimeField()
    # As on `Life`, for a looter whose phone had no signal.
    loot_code = models.CharField(max_length=16, blank=True, default="")
    loot = models.JSONField(null=True)

    class Meta:
        app_label = APP_LABEL
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.since} to {self.until}"


class Wound(models.Model):
    """A time in which a player was wounded, or still is."""

    purpose = Play()

    class End(models.TextChoices):
        TREATED = "treated"
        # By a marshal, which counts toward no limit.
        REVIVED = "revived"
        # Only assumed: a treatment that was in time may still arrive.
        BLED_OUT = "bled out"
        DIED = "died"

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    code = models.CharField(max_length=16, db_index=True)
    since = models.DateTimeField()
    until = models.DateTimeField(null=True)
    end = models.CharField(max_length=8, choices=End, blank=True, default="")
    # Who has treated it, while only the patient's phone has said so.
    awaited_medic = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")

    class Meta:
        app_label = APP_LABEL
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["player"], condition=models.Q(until=None), name="one_open_wound")
        ]

    def __str__(self) -> str:
        return f"{self.since} to {self.until}"


class BaseStay(Stay):
    """A player, dead or alive, is at a base."""

    purpose = Secret(whereabouts=True)

    class Meta(Stay.Meta):
        app_label = APP_LABEL
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.player} at {self.fence}"
