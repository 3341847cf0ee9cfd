from typing import ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from collectibles.rules import END_HOURS, MINUTES, PLAN_UNITS, START_HOURS
from world.access import tokens
from world.geo.geometry import Place
from world.models import Game, Item, Player, Timed
from world.models.fields import picture_path, range_constraint, validate_picture, within
from world.models.items import NUMBERS, OneKindManager
from world.models.purposes import Play, SetUp


class CollectibleItem(Item):
    only_kind = Item.Kind.COLLECTIBLE
    objects: ClassVar[OneKindManager] = OneKindManager()

    class Meta:
        proxy = True
        verbose_name = _("item type for rooms")
        verbose_name_plural = _("item types for rooms")


class Definition(models.Model):
    """Something that a config file may own."""

    # The file's name. Empty for what was made or detached in the admin, which wins over any file.
    source = models.CharField(_("from file"), max_length=255, blank=True, editable=False)

    class Meta:
        abstract = True


class Room(Definition):
    purpose = SetUp(also=("source", "picture_size"))

    class Entry(models.TextChoices):
        OPEN = "open", _("Open to anyone")
        CODE = "code", _("Door code")
        CIRCLE = "circle", _("Standing inside its circle")

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    number = models.IntegerField(_("number"), validators=within(NUMBERS))
    name = models.CharField(_("name"), max_length=100, blank=True)
    entry = models.CharField(_("way in"), max_length=8, choices=Entry, default=Entry.OPEN)
    code = models.CharField(
        _("door code"), max_length=40, blank=True, help_text=_("Letter case and spaces make no difference.")
    )
    latitude = models.FloatField(null=True, blank=True, validators=within((-90, 90)))
    longitude = models.FloatField(null=True, blank=True, validators=within((-180, 180)))
    radius_meters = models.IntegerField(_("radius, meters"), default=20, validators=within((1, 500)))
    picture = models.ImageField(
        _("picture of the plan"),
        blank=True,
        upload_to=picture_path,
        validators=[validate_picture],
        help_text=_("One unit of x and y is one of its pixels."),
    )
    picture_size = models.JSONField(null=True, editable=False)

    class Meta:
        verbose_name = _("room")
        verbose_name_plural = _("rooms")
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_room_per_number")]

    def __str__(self) -> str:
        return f"{self.number} {self.name}".strip()

    @property
    def circle(self) -> tuple[Place, int] | None:
        if self.entry != self.Entry.CIRCLE or self.latitude is None or self.longitude is None:
            return None
        return Place(self.latitude, self.longitude), self.radius_meters

    def clean(self) -> None:
        if self.entry == self.Entry.CODE and not tokens.tidy_code(self.code):
            raise ValidationError({"code": _("Give the door a code of letters or digits.")})


class Presence(Timed):
    """It lapses at `timer_at`, unless the room is open to all or a fix shows the player still inside."""

    purpose = Play(returns=False)

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    room = models.ForeignKey(Room, models.CASCADE, related_name="presences")

    class Meta(Timed.Meta):
        default_permissions = ()
        indexes = [models.Index(fields=["game", "due_at"], name="room_stay_due_in_game")]

    def __str__(self) -> str:
        return f"{self.player} ({self.room})"


class EvolutionRule(Definition):
    purpose = SetUp(also=("source",))

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    item = models.OneToOneField(CollectibleItem, models.RESTRICT, related_name="+", verbose_name=_("item"))
    becomes = models.ForeignKey(CollectibleItem, models.RESTRICT, related_name="+", verbose_name=_("becomes"))
    minutes = models.FloatField(_("after, minutes"), validators=within(MINUTES))
    variance = models.FloatField(_("plus up to, minutes"), default=0, validators=within(MINUTES))

    class Meta:
        verbose_name = _("evolution rule")
        verbose_name_plural = _("evolution rules")
        constraints = [range_constraint("minutes", MINUTES), range_constraint("variance", MINUTES)]

    def __str__(self) -> str:
        return f"{self.item} → {self.becomes}"


class Collectible(Timed, Definition):
    """A spawn in a room."""

    purpose = SetUp(also=("source",))

    running_timers = {"respawn_at": Q(), "evolve_at": Q()}

    room = models.ForeignKey(Room, models.CASCADE, related_name="collectibles", verbose_name=_("room"))
    number = models.IntegerField(_("id in the room"), validators=within(NUMBERS))
    original_item = models.ForeignKey(
        CollectibleItem, models.RESTRICT, related_name="+", verbose_name=_("item")
    )
    x = models.FloatField("x", validators=within(PLAN_UNITS))
    y = models.FloatField("y", validators=within(PLAN_UNITS))
    respawn = models.FloatField(_("respawn, minutes"), default=30, validators=within(MINUTES))
    variance = models.FloatField(_("plus up to, minutes"), default=0, validators=within(MINUTES))
    start_hour = models.IntegerField(_("from hour"), null=True, blank=True, validators=within(START_HOURS))
    end_hour = models.IntegerField(
        _("until hour"),
        null=True,
        blank=True,
        validators=within(END_HOURS),
        help_text=_("23 and 6 mean 23:00 to 06:00. Leave both empty for all day."),
    )

    item = models.ForeignKey(
        CollectibleItem, models.RESTRICT, related_name="+", editable=False, verbose_name=_("current item")
    )
    available = models.BooleanField(_("available"), default=False, editable=False)
    taken_by = models.ForeignKey(Player, models.SET_NULL, null=True, editable=False, related_name="+")
    respawn_at = models.DateTimeField(null=True, editable=False)
    evolve_at = models.DateTimeField(null=True, editable=False)

    class Meta(Timed.Meta):
        verbose_name = _("item in a room")
        verbose_name_plural = _("items in rooms")
        constraints = [
            models.UniqueConstraint(fields=["room", "number"], name="one_collectible_per_id"),
            range_constraint("respawn", MINUTES),
            range_constraint("variance", MINUTES),
            models.CheckConstraint(
                name="an_absent_collectible_has_a_deadline",
                condition=Q(available=True) | Q(due_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.item} ({self.room} #{self.number})"

    def clean(self) -> None:
        if (self.start_hour is None) != (self.end_hour is None):
            raise ValidationError({"end_hour": _("Give both hours, or neither.")})
        if self.start_hour is not None and self.start_hour == self.end_hour:
            raise ValidationError({"end_hour": _("The two hours must differ. Leave both empty for all day.")})
