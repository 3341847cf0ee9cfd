import uuid
from typing import Any, ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.fields import picture_path, validate_picture, within
from world.models.games import Game
from world.models.players import Player
from world.models.purposes import Play, SetUp

NUMBERS = (0, 2**31 - 1)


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
    value = models.IntegerField(_("value"), default=0, validators=within((0, 1_000_000)))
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
            self.kind = self.only_kind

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
