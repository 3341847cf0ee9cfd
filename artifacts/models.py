import uuid
from datetime import datetime, timedelta
from typing import ClassVar

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from artifacts.rules import DEFAULTS, DELAY_MINUTES, RADIUS_METERS, State, has_ended
from world.db import bulk
from world.geo.geometry import Place
from world.models import ForTeams, Game, InPhase, Item, Player, Scheduled, Timed
from world.models.fields import range_constraint, within
from world.models.items import OneKindManager
from world.models.purposes import Play, SetUp
from world.models.timed import earliest


class Timing(models.TextChoices):
    DURATION = "duration", _("For a duration")
    EXACT = "exact", _("Exact start and end")
    EVENT = "event", _("The whole event")


class ArtifactType(Item):
    only_kind = Item.Kind.ARTIFACT
    objects: ClassVar[OneKindManager] = OneKindManager()

    class Meta:
        proxy = True
        verbose_name = _("item type")
        verbose_name_plural = _("item types")


class Pool(models.Model):
    purpose = SetUp(weights={"types": "world.Item"})

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=100)
    max_live = models.IntegerField(_("most on the field at once"), default=5, validators=within((1, 100_000)))
    # Weights by type id. Empty: each member keeps its own type.
    types = models.JSONField(default=dict, blank=True)

    class Meta:
        verbose_name = _("pool")
        verbose_name_plural = _("pools")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Emission(Timed):
    purpose = SetUp(on_calendar=Q(improvised=False))

    class State(models.TextChoices):
        PLANNED = "planned", _("Planned")
        WARNING = "warning", _("Warning")
        OVER = "over", _("Over")

    running_timers = {"strikes_at": Q()}
    waits_for_resume = True

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    at = models.DateTimeField(_("time"), blank=True)
    warning_seconds = models.IntegerField(_("warning, seconds"), default=60, validators=within((0, 3600)))
    deadly = models.BooleanField(
        _("deadly"), default=False, help_text=_("Kills the players who are outside every shelter.")
    )
    state = models.CharField(_("state"), max_length=8, choices=State, default=State.PLANNED, editable=False)
    # Set while the warning runs.
    strikes_at = models.DateTimeField(null=True, editable=False)
    # Started on the spot, with no time. That is play and not set-up, so clones and rehearsals leave it out.
    improvised = models.BooleanField(default=False, editable=False)

    class Meta(Timed.Meta):
        verbose_name = _("emission")
        verbose_name_plural = _("emissions")
        ordering = ["at"]

    def __str__(self) -> str:
        return f"{self.at.astimezone(self.game.zone):%Y-%m-%d %H:%M}"


class Backlog(models.TextChoices):
    """What befell too many artifacts for one hold of the lock, and has yet to reach this one."""

    PHASE = "phase"
    EMISSION = "emission"


class Artifact(Scheduled, ForTeams, InPhase):
    purpose = SetUp(weights={"zones": "world.Area"}, on_calendar=Q(timing=Timing.EXACT))

    running_timers = {"spawned_at": Q(state__in=[State.RESPAWNING, State.DORMANT]), "hold_ends_at": Q()}

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    type = models.ForeignKey(ArtifactType, models.RESTRICT, related_name="artifacts", verbose_name=_("type"))
    # The GM's choice. `type` is what it is now, which in a pool may be a drawn one.
    defined_type = models.ForeignKey(
        ArtifactType, models.RESTRICT, related_name="+", editable=False, db_index=False
    )
    name = models.CharField(
        _("note"), max_length=200, blank=True, help_text=_("Such as “Old mill”. Only GMs see it.")
    )
    original_latitude = models.DecimalField(max_digits=10, decimal_places=8, validators=within((-90, 90)))
    original_longitude = models.DecimalField(max_digits=11, decimal_places=8, validators=within((-180, 180)))
    # How the start and the end were given, which decides whether they follow the event's.
    timing = models.CharField(_("on the field"), max_length=8, choices=Timing, default=Timing.EVENT)
    starts_at = models.DateTimeField(_("start"), blank=True)
    expires_at = models.DateTimeField(_("end"), null=True, blank=True)
    # How much later pauses have made the end of a duration.
    held_up_for = models.DurationField(default=timedelta, editable=False)
    respawn_enabled = models.BooleanField(_("Enable Respawn"), default=False, db_index=True)
    respawn_delay_minutes = models.IntegerField(
        _("Delay, minutes"), default=DEFAULTS["delay_minutes"], validators=within(DELAY_MINUTES)
    )
    respawn_radius_meters = models.IntegerField(
        _("Random Radius, meters"), default=DEFAULTS["radius_meters"], validators=within(RADIUS_METERS)
    )
    max_respawns = models.IntegerField(
        _("most respawns"),
        null=True,
        blank=True,
        validators=within((0, 1_000_000)),
        help_text=_("With 2 it can be picked up three times. Leave empty for no limit."),
    )
    # Weights by area id.
    zones = models.JSONField(default=dict, blank=True)
    pool = models.ForeignKey(
        Pool,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="artifacts",
        verbose_name=_("pool"),
        help_text=_("Only some of a pool's artifacts are on the field at once."),
    )

    state = models.CharField(
        _("status"), max_length=12, choices=State, default=State.SCHEDULED, editable=False
    )
    # Where it lies, or will lie when it comes back.
    latitude = models.FloatField(editable=False)
    longitude = models.FloatField(editable=False)
    circle_latitude = models.FloatField(null=True, editable=False)
    circle_longitude = models.FloatField(null=True, editable=False)
    # Names the latest appearance, so that a late request cannot act on the next.
    marker_id = models.CharField(max_length=32, db_index=True, editable=False)
    spawned_at = models.DateTimeField(db_index=True, editable=False)
    # Since when that appearance has lain there. Unlike `spawned_at`, it follows a move or a redraw.
    marked_at = models.DateTimeField(null=True, editable=False)
    pickup_count = models.IntegerField(_("pickups"), default=0, editable=False)
    last_pickup_at = models.DateTimeField(_("last pickup"), null=True, editable=False)
    # These two outlast a lapsed claim, so that a finish delayed by bad signal can still count.
    claimed_by = models.ForeignKey(Player, models.SET_NULL, null=True, editable=False, related_name="+")
    hold_ends_at = models.DateTimeField(null=True, editable=False)
    # Who said that this appearance cannot be reached.
    reported_by = models.CharField(max_length=100, blank=True, editable=False)
    backlog = models.CharField(max_length=8, choices=Backlog, blank=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(Timed.Meta):
        verbose_name = _("artifact")
        verbose_name_plural = _("artifacts")
        constraints = [
            range_constraint("respawn_delay_minutes", DELAY_MINUTES),
            range_constraint("respawn_radius_meters", RADIUS_METERS),
            range_constraint("original_latitude", (-90, 90)),
            range_constraint("original_longitude", (-180, 180)),
            models.CheckConstraint(
                name="a_waiting_artifact_has_a_deadline",
                condition=Q(due_at__isnull=False)
                | ~Q(state__in=[State.SCHEDULED, State.EXTRACTING, State.RESPAWNING]),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.type.name} ({self.name})" if self.name else self.type.name

    @classmethod
    def after_standstill(cls, game: Game, since: datetime, until: datetime) -> None:
        """A duration ends later, by as much of the standstill as fell after its start."""
        timed = cls.objects.filter(game=game, timing=Timing.DURATION)
        artifacts = list(timed.filter(starts_at__lt=until, expires_at__gt=since).exclude(state=State.EXPIRED))
        with bulk.saving_changes(artifacts):
            for artifact in artifacts:
                artifact.hold_up(since, until)

    def hold_up(self, since: datetime, until: datetime) -> None:
        assert self.expires_at
        lost = until - max(since, self.starts_at)
        self.expires_at += lost
        self.held_up_for += lost
        if self.due_at:
            self.set_deadlines(timer=self.timer_at, calendar=earliest(self.calendar_at, self.expires_at))

    def is_over(self, now: datetime, timer_now: datetime) -> bool:
        return has_ended(self.known_end, timer_now if self.timing == Timing.DURATION else now)

    @property
    def known_end(self) -> datetime | None:
        """A duration does not run outside its phase."""
        return None if self.state == State.DORMANT and self.timing == Timing.DURATION else self.expires_at

    @property
    def awaits_respawn(self) -> bool:
        """Also one that was waiting as its phase ended. One that lay there then has kept its mark."""
        was_taken = self.last_pickup_at is not None and self.marked_at is None
        return self.state == State.RESPAWNING or (self.state == State.DORMANT and was_taken)

    @property
    def origin(self) -> Place:
        return Place(float(self.original_latitude), float(self.original_longitude))

    @property
    def place(self) -> Place:
        return Place(self.latitude, self.longitude)

    @property
    def appeared_at(self) -> datetime:
        return self.marked_at or self.spawned_at

    @property
    def next_respawn_at(self) -> datetime | None:
        return self.expected_at(self.spawned_at if self.state == State.RESPAWNING else None)

    @property
    def respawns_left(self) -> int | None:
        """Not counting one that it is waiting for."""
        return None if self.max_respawns is None else max(self.max_respawns - self.pickup_count, 0)


class Pickup(models.Model):
    """Who won an appearance. It answers the winner's repeated request, and its key allows no second."""

    purpose = Play()

    marker_id = models.CharField(max_length=32, primary_key=True)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    artifact = models.ForeignKey(Artifact, models.SET_NULL, null=True, related_name="pickups")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    type_name = models.CharField(max_length=100)
    slot = models.IntegerField()
    latitude = models.FloatField()
    longitude = models.FloatField()
    appeared_at = models.DateTimeField()
    at = models.DateTimeField()
    # Of one that was sent late: when the phone says that the hold ended.
    happened_at = models.DateTimeField(null=True)
    # Not a foreign key: the winner may discard it.
    entry_id = models.UUIDField(null=True)
    # Whom the appearance was for. Other teams must not learn that there was one.
    team_ids = models.JSONField(default=list)

    class Meta:
        verbose_name = _("pickup")
        verbose_name_plural = _("pickups")

    def __str__(self) -> str:
        return self.type_name

    @property
    def done_at(self) -> datetime:
        return self.happened_at or self.at
