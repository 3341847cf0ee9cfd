import zoneinfo
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from typing_extensions import TypedDict

from world.access.roles import OWNER
from world.models.fields import picture_path, range_constraint, validate_picture, within
from world.models.purposes import Play, Secret, SetUp

HOLD_SECONDS = (0, 300)
RANGE_METERS = (1, 100)
INVENTORY_SLOTS = (1, 500)
COOLDOWN_SECONDS = (0, 60)
MONEY = (0, 1_000_000_000)
LATE_MINUTES = (0, 7 * 24 * 60)
MARKER_RANGE_METERS = (50, 10_000)
ROLE_LENGTH = 30


def machine_time_zone() -> str:
    return settings.TIME_ZONE


@cache
def time_zone_names() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def validate_time_zone(name: str) -> None:
    if name not in time_zone_names():
        raise ValidationError(
            _("“%(name)s” is not a time zone. Use a name such as Europe/Berlin."), params={"name": name}
        )


def usual_options() -> list[str]:
    return ["artifacts", "emissions", "quests"]


def validate_words(value: object) -> None:
    if not (isinstance(value, list) and all(isinstance(word, str) for word in value)):
        raise ValidationError(_("It must be a list of words."))


class Emergency(TypedDict):
    text: str
    at: str


class Game(models.Model):
    """One event on one field."""

    purpose = SetUp()

    class Markers(models.TextChoices):
        ALL = "all", _("Everyone")
        QUEST = "quest", _("Holders of a quest that needs it")

    class Ranking(models.TextChoices):
        XP = "xp", _("XP")
        MONEY = "money", _("Money")
        FINDS = "finds", _("Value of finds")

    class PlayState(models.TextChoices):
        """What has come of playing so far."""

        NONE = "none"
        # Practice mode has been on, and nobody has played for real. Only this is undone at the start.
        PRACTICE = "practice"
        REAL = "real"
        # A reset is under way, and nobody can act.
        RESETTING = "resetting"

    name = models.CharField(_("name"), max_length=100)
    slug = models.SlugField(
        _("name in addresses"), unique=True, help_text=_("It is made from the name. Commands use it too.")
    )
    # The keys of the parts that its GMs see, besides those that have data.
    options = models.JSONField(default=usual_options, blank=True, validators=[validate_words])
    # Where maps open while nothing is on them.
    center_latitude = models.FloatField(null=True, blank=True, validators=within((-90, 90)))
    center_longitude = models.FloatField(null=True, blank=True, validators=within((-180, 180)))
    masters = models.ManyToManyField(
        settings.AUTH_USER_MODEL, blank=True, related_name="games", verbose_name=_("game masters")
    )
    time_zone = models.CharField(
        _("time zone"),
        max_length=64,
        default=machine_time_zone,
        validators=[validate_time_zone],
        help_text=_("Every time that you type or see in this game is in this zone."),
    )
    starts_at = models.DateTimeField(_("event start"), null=True, blank=True)
    ends_at = models.DateTimeField(_("event end"), null=True, blank=True)
    end_automatically = models.BooleanField(
        _("end the game at the event's end"),
        default=True,
        help_text=_(
            "Play stops and the scores are final. You can also end it, or reopen it, on the console."
        ),
    )
    emergency_phone = models.CharField(
        _("emergency phone"),
        max_length=40,
        blank=True,
        validators=[RegexValidator(r"^\+?[0-9(][0-9 ()./-]+\Z", _("Use digits, such as +49 170 1234567."))],
        help_text=_("Whom a player in trouble calls. Every player's phone shows it, also with no signal."),
    )
    hold_seconds = models.IntegerField(
        _("seconds to pick an artifact up"),
        default=30,
        validators=within(HOLD_SECONDS),
        help_text=_("The player stands at the artifact and keeps a button pressed for this long."),
    )
    pickup_radius_meters = models.IntegerField(
        _("reach, meters"),
        default=10,
        validators=within(RANGE_METERS),
        help_text=_("For pickups and attacks. Up to 10 m are added for an unsure GPS."),
    )
    detection_radius_meters = models.IntegerField(
        _("detection, meters"),
        default=20,
        validators=within(RANGE_METERS),
        help_text=_("This close, a player sees the exact spot. Up to 15 m are added for an unsure GPS."),
    )
    inventory_slots = models.IntegerField(_("bag slots"), default=20, validators=within(INVENTORY_SLOTS))
    attack_cooldown_seconds = models.IntegerField(
        _("attack cooldown, seconds"), default=2, validators=within(COOLDOWN_SECONDS)
    )
    markers = models.CharField(
        _("who sees an artifact's circle"), max_length=8, choices=Markers, default=Markers.ALL
    )
    marker_range_meters = models.IntegerField(
        _("circles show within, metres"),
        null=True,
        blank=True,
        validators=within(MARKER_RANGE_METERS),
        help_text=_("Empty: from anywhere. Otherwise players must explore to find them."),
    )
    practice = models.BooleanField(
        _("practice mode"),
        default=False,
        help_text=_(
            "Players can play before the start, and move by tapping the map. At the event's start it "
            "turns itself off, and what they did is undone."
        ),
    )
    late_minutes = models.IntegerField(
        _("wait for phones with no signal, minutes"),
        default=60,
        validators=within(LATE_MINUTES),
        help_text=_("What was done before the end still counts if it arrives this soon after it."),
    )
    offline_pickups = models.BooleanField(
        _("pickups with no signal"),
        default=False,
        help_text=_(
            "Phones are given every artifact's exact spot, so that the detector and the hold work with no "
            "signal. The price: a determined player can read the spots."
        ),
    )
    tracker_apps = models.BooleanField(
        _("offer tracker apps"),
        default=False,
        help_text=_(
            "Players are shown how to set up Traccar Client or OwnTracks. These apps report a position "
            "while the phone is locked, which the game's own page cannot."
        ),
    )
    teammates_on_map = models.BooleanField(_("players see their teammates on the map"), default=True)
    players_see_scoreboard = models.BooleanField(_("players see the scoreboard"), default=False)
    briefing_required = models.BooleanField(
        _("players must confirm their briefings before they play"), default=False
    )
    rank_by = models.CharField(
        _("the scoreboard ranks by"), max_length=8, choices=Ranking, default=Ranking.XP
    )
    starting_money = models.IntegerField(_("starting money"), default=0, validators=within(MONEY))
    currency_name = models.CharField(
        _("name of the currency"), max_length=20, blank=True, help_text=_("Such as RU or caps.")
    )
    handovers = models.BooleanField(
        _("offer hand-overs in a game with no trader"),
        default=False,
        help_text=_("Players pass items and money to each other by QR code."),
    )
    hit_button = models.BooleanField(
        _("offer “I'm hit” in a game with no hazard"),
        default=False,
        help_text=_("Players report their own death, as in airsoft."),
    )
    lives = models.IntegerField(
        _("lives"), null=True, blank=True, validators=within((1, 1000)), help_text=_("Empty: no limit.")
    )
    return_seconds = models.IntegerField(
        _("the dead return after, seconds"),
        default=300,
        validators=within((0, 86_400)),
        help_text=_("For a player whom no base admits."),
    )
    loot_items = models.IntegerField(_("items that a looter takes"), default=1, validators=within((0, 500)))
    loot_money_percent = models.IntegerField(
        _("money that a looter takes, percent"), default=10, validators=within((0, 100))
    )
    show_tiles = models.BooleanField(
        _("show the online map"), default=True, help_text=_("Phones need the internet to load it.")
    )
    map_picture = models.ImageField(
        _("picture of the field"), blank=True, upload_to=picture_path, validators=[validate_picture]
    )
    # [latitude, longitude] of the picture's corners, clockwise from its top left.
    map_corners = models.JSONField(default=list, blank=True)
    # Describes the uploaded tiles, which are in `world.maps.store` under its `key`. Empty with none.
    base_map = models.JSONField(default=dict, blank=True)

    # The start was ahead when it was set, and `world.games.actions.starting` has yet to see it come.
    awaits_start = models.BooleanField(default=False, editable=False)
    play_state = models.CharField(max_length=10, choices=PlayState, default=PlayState.NONE, editable=False)
    # When play was last reset, and the number of the last event that this undid.
    reset_at = models.DateTimeField(null=True, editable=False)
    reset_after_event = models.BigIntegerField(default=0, editable=False)
    paused_at = models.DateTimeField(null=True, editable=False)
    # Set during a cease-fire, which is always a pause too.
    emergency_at = models.DateTimeField(null=True, editable=False)
    emergency_text = models.CharField(max_length=500, blank=True, editable=False)
    ended_at = models.DateTimeField(null=True, editable=False)
    # An event's end from before this no longer ends the game.
    reopened_at = models.DateTimeField(null=True, editable=False)
    last_event_number = models.BigIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")
        constraints = [
            range_constraint("hold_seconds", HOLD_SECONDS),
            range_constraint("pickup_radius_meters", RANGE_METERS),
            range_constraint("detection_radius_meters", RANGE_METERS),
            range_constraint("inventory_slots", INVENTORY_SLOTS),
            range_constraint("attack_cooldown_seconds", COOLDOWN_SECONDS),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.time_zone)

    @property
    def emergency(self) -> Emergency | None:
        """The cease-fire that is in force."""
        if self.emergency_at is None:
            return None
        return {"text": self.emergency_text, "at": DjangoJSONEncoder().default(self.emergency_at)}

    @property
    def opens_at(self) -> datetime | None:
        """The start that play waits for. Practice waits for none."""
        return None if self.practice else self.starts_at

    @property
    def events_since_reset(self) -> models.QuerySet[Any]:
        """The part of the history that still counts, for scores and invariants."""
        return self.events.filter(number__gt=self.reset_after_event)

    def is_early(self, now: datetime) -> bool:
        """Whether play has yet to begin."""
        return self.play_state == self.PlayState.RESETTING or now < (self.opens_at or now)

    def is_in_play(self, now: datetime) -> bool:
        """For what happens to players with no turn of theirs, such as a dose."""
        return not (self.is_early(now) or self.standing_since(now))

    def timer_clock(self, now: datetime) -> datetime:
        """The time that timers go by: it stands still while the game is paused or over."""
        return self.standing_since(now) or now

    def standing_since(self, now: datetime) -> datetime | None:
        return min(filter(None, (self.paused_at, self.over_since(now))), default=None)

    def over_since(self, now: datetime) -> datetime | None:
        """When it ended. An automatic end counts from its time, also before a tick has written it down."""
        if self.ended_at or not (self.end_automatically and self.ends_at):
            return self.ended_at
        is_spent = self.reopened_at is not None and self.reopened_at >= self.ends_at
        return self.ends_at if self.ends_at <= now and not is_spent else None

    def is_provisional(self, now: datetime) -> bool:
        """Whether it is over, but what phones did before the end may still arrive."""
        end = self.over_since(now)
        return end is not None and now < end + timedelta(minutes=self.late_minutes)

    def clean(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": _("The end must come after the start.")})


def is_past_its_end(now: datetime, path: str = "") -> Q:
    """The automatic half of `Game.over_since`, for a query that reaches the game by this path."""
    is_due = Q(**{f"{path}end_automatically": True, f"{path}ends_at__lte": now})
    return is_due & (Q(**{f"{path}reopened_at": None}) | Q(**{f"{path}reopened_at__lt": F(f"{path}ends_at")}))


class ApiToken(models.Model):
    """Lets a program act as a GM of one game."""

    purpose = Secret()

    game = models.ForeignKey(Game, models.CASCADE, related_name="api_tokens")
    fingerprint = models.CharField(max_length=64, unique=True, editable=False)
    role = models.CharField(_("role"), max_length=ROLE_LENGTH, default=OWNER.name)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return f"API token {self.pk}"


class LastGame(models.Model):
    """Where an account comes back to when it signs in."""

    purpose = Play(outlives_reset=True)

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.game)
