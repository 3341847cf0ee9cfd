import uuid
from datetime import datetime, timedelta
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.access import tokens
from world.geo.geometry import Place
from world.geo.ground import circle_around
from world.models import InPhase, Player, Team, Timed
from world.models.fields import within
from world.models.purposes import Secret, SetUp
from world.models.stays import Stay

SIGN_CODE_LENGTH = 8


def new_sign_code() -> str:
    return tokens.new_code(SIGN_CODE_LENGTH)


class ControlPoint(InPhase, Timed):
    """Its timer is the capture. Its calendar time is when those in it must have been heard again."""

    purpose = SetUp()
    running_timers = {"progress_since": models.Q()}

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("name"), max_length=60, help_text=_("Players see it on their map."))
    latitude = models.FloatField(validators=within((-90, 90)))
    longitude = models.FloatField(validators=within((-180, 180)))
    radius_meters = models.IntegerField(
        _("radius, metres"),
        default=20,
        validators=within((5, 500)),
        help_text=_("Under trees GPS is often 10 m off, so keep it at 15 or more."),
    )
    capture_seconds = models.IntegerField(
        _("seconds to capture"),
        default=30,
        validators=within((1, 3600)),
        help_text=_("How long a team must stand in it with no enemy there."),
    )
    points_per_minute = models.IntegerField(
        _("points a minute"),
        default=1,
        validators=within((0, 100_000)),
        help_text=_("For the team that holds it."),
    )
    respawn = models.BooleanField(
        _("the holder's dead return here"), default=False, help_text=_("Not while an enemy is in it.")
    )
    wait_seconds = models.IntegerField(
        _("the dead wait here, seconds"), default=60, validators=within((0, 86_400))
    )
    uses_in_a_row = models.IntegerField(
        _("returns in a row"),
        null=True,
        blank=True,
        validators=within((1, 100)),
        help_text=_("After so many, a player must return somewhere else. Empty: no limit."),
    )

    # A clone gets a new one.
    sign_code = models.CharField(max_length=SIGN_CODE_LENGTH, default=new_sign_code, editable=False)
    owner = models.ForeignKey(
        Team, models.SET_NULL, null=True, editable=False, related_name="+", verbose_name=_("held by")
    )
    capturer = models.ForeignKey(Team, models.SET_NULL, null=True, editable=False, related_name="+")
    contested = models.BooleanField(default=False, editable=False)
    # The progress up to `progress_since`. That is on the timers' clock, and empty while the progress stands.
    banked_seconds = models.FloatField(default=0, editable=False)
    progress_since = models.DateTimeField(null=True, editable=False)
    # Until when the capturers count, if they are not heard again.
    heard_until = models.DateTimeField(null=True, editable=False)

    class Meta(Timed.Meta):
        verbose_name = _("control point")
        verbose_name_plural = _("control points")
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def place(self) -> Place:
        return Place(self.latitude, self.longitude)

    @property
    def geometry(self) -> Any:
        return circle_around(self.place, self.radius_meters)

    @property
    def printed_sign_code(self) -> str:
        return f"{self.sign_code[:4]}-{self.sign_code[4:]}"

    @property
    def is_attacked(self) -> bool:
        return self.contested or self.capturer_id is not None

    @property
    def base_of(self) -> uuid.UUID | None:
        """The team whose dead return here now."""
        return self.owner_id if self.respawn and self.is_in_play and not self.is_attacked else None

    @property
    def state(self) -> str:
        if not self.is_in_play:
            return "waiting"
        if self.is_attacked:
            return "contested" if self.contested else "capturing"
        return "held" if self.owner_id else "neutral"

    @property
    def captures_at(self) -> datetime | None:
        left = timedelta(seconds=max(self.capture_seconds - self.banked_seconds, 0))
        return self.progress_since and self.progress_since + left

    def progress_seconds(self, timer_now: datetime) -> float:
        running = (timer_now - self.progress_since).total_seconds() if self.progress_since else 0
        return min(self.banked_seconds + max(running, 0), self.capture_seconds)


class PointStay(Stay):
    """GPS shows a player in a point."""

    purpose = Secret(whereabouts=True)

    class Meta(Stay.Meta):
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.player} in {self.fence}"


class SignHold(models.Model):
    """A player has scanned a point's sign, and holds the button."""

    purpose = Secret(whereabouts=True)

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    point = models.ForeignKey(ControlPoint, models.CASCADE, related_name="holds")
    until = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.player} at {self.point}"
