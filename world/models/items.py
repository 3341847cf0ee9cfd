import uuid
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from typing_extensions import TypedDict

from world.models.fields import picture_path, validate_picture, within
from world.models.games import Game
from world.models.players import Player
from world.models.purposes import Play, SetUp

NUMBERS = (0, 2**31 - 1)
ANOMALY_TYPE_LENGTH = 30
MOST_PROTECTIONS = 20
DETECTOR_METERS = (0, 100)


class Gear(TypedDict):
    # Percent, by the type of anomaly.
    protects: dict[str, int]
    detectorMeters: int
    showsAnomaliesMeters: int


def validate_anomaly_type(name: str) -> None:
    """An item's form lists the types with commas between them."""
    if (
        not (0 < len(name) <= ANOMALY_TYPE_LENGTH and name.isprintable())
        or "," in name
        or name != name.strip()
    ):
        raise ValidationError(
            _("A type of anomaly is a name of up to %d characters, with no comma.") % ANOMALY_TYPE_LENGTH
        )


class Protections(models.JSONField):
    def validate(self, value: Any, model_instance: Any) -> None:
        super().validate(value, model_instance)
        if not isinstance(value, dict) or len(value) > MOST_PROTECTIONS:
            raise ValidationError(_("Give up to %d types, each with a percentage.") % MOST_PROTECTIONS)
        for name, percent in value.items():
            validate_anomaly_type(name)
            if type(percent) is not int or not 1 <= percent <= 100:
                raise ValidationError(_("Protection against “%s” must be from 1 to 100 percent.") % name)
        if len({name.lower() for name in value}) < len(value):
            raise ValidationError(_("A type is named twice."))


class Item(models.Model):
    """A kind of thing that fits in a bag. Each system edits its own kind through a proxy."""

    purpose = SetUp(also=("kind", "named_by_gm"))

    class Kind(models.TextChoices):
        ARTIFACT = "artifact", _("Artifact")
        COLLECTIBLE = "collectible", _("Collectible")

    # What a proxy's rows are.
    only_kind: ClassVar[str] = ""

    class Rarity(models.TextChoices):
        COMMON = "common", _("Common")
        UNCOMMON = "uncommon", _("Uncommon")
        RARE = "rare", _("Rare")
        EPIC = "epic", _("Epic")
        LEGENDARY = "legendary", _("Legendary")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="items")
    kind = models.CharField(max_length=12, choices=Kind, editable=False)
    name = models.CharField(_("name"), max_length=100)
    # A collectible's number in config files.
    number = models.IntegerField(_("number"), null=True, blank=True, validators=within(NUMBERS))
    # Set once a GM has named it, after which no file renames it.
    named_by_gm = models.BooleanField(default=False, editable=False)
    rarity = models.CharField(_("rarity"), max_length=12, choices=Rarity, default=Rarity.COMMON)
    value = models.IntegerField(
        _("worth"),
        default=0,
        validators=within((0, 1_000_000)),
        help_text=_("What finding one counts for on the scoreboard, and what traders' offers are based on."),
    )
    protects = Protections(_("protects against types of anomaly"), default=dict, blank=True)
    detector_meters = models.IntegerField(
        _("widens detection by, metres"),
        default=0,
        validators=within(DETECTOR_METERS),
        help_text=_("Its bearer sees the exact spot of an artifact from this much further away."),
    )
    shows_anomalies_meters = models.IntegerField(
        _("shows hidden anomalies within, metres"), default=0, validators=within(DETECTOR_METERS)
    )
    resist_percent = models.IntegerField(
        _("protection while carried, percent"), default=0, validators=within((0, 100))
    )
    heals = models.IntegerField(_("dose that it heals"), default=0, validators=within((0, 100)))
    treats_wounds = models.BooleanField(
        _("treats wounds"),
        default=False,
        help_text=_("Once the game has such an item, each treatment of a wounded player uses one up."),
    )
    picture = models.ImageField(
        _("picture"), blank=True, upload_to=picture_path, validators=[validate_picture]
    )

    class Meta:
        verbose_name = _("item")
        verbose_name_plural = _("items")
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "name"], condition=models.Q(kind="artifact"), name="one_type_per_name"
            ),
            models.UniqueConstraint(fields=["game", "number"], name="one_item_per_number"),
        ]

    def __str__(self) -> str:
        return self.name

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.only_kind:
            self.kind = str(self.only_kind)

    def clean(self) -> None:
        # Django does not validate what is empty, such as a game file's "" or [].
        self.protects = self.protects or {}

    @property
    def gear(self) -> Gear:
        return {
            "protects": self.protects,
            "detectorMeters": self.detector_meters,
            "showsAnomaliesMeters": self.shows_anomalies_meters,
        }

    @property
    def picture_url(self) -> str | None:
        return self.picture.url if self.picture else None


class OneKindManager(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(kind=self.model.only_kind)


class BagEntry(models.Model):
    purpose = Play()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="bag")
    item = models.ForeignKey(Item, models.RESTRICT, related_name="+")
    # Null for a quest's reward that waits for a free slot.
    slot = models.IntegerField(null=True)
    reward_for = models.ForeignKey("world.Quest", models.SET_NULL, null=True, related_name="+")
    # False for what was bought, handed over or looted, which counts for no quest and no score.
    found = models.BooleanField(default=True)
    # The id of whoever sold it, through every later hand. Not a key, since the core knows no traders.
    sold_by = models.UUIDField(null=True)
    acquired_at = models.DateTimeField()

    class Meta:
        verbose_name = _("item in a bag")
        verbose_name_plural = _("items in bags")
        constraints = [models.UniqueConstraint(fields=["player", "slot"], name="one_item_per_slot")]

    def __str__(self) -> str:
        return f"{self.item} ({self.player})"
