import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.fields import picture_path, validate_picture, within
from world.models.games import Game
from world.models.players import Player


class Item(models.Model):
    """A kind of thing that fits in a bag. Each system edits its own kind through a proxy."""

    class Kind(models.TextChoices):
        ARTIFACT = "artifact", _("Artifact")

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
    rarity = models.CharField(_("rarity"), max_length=12, choices=Rarity, default=Rarity.COMMON)
    value = models.IntegerField(_("value"), default=0, validators=within((0, 1_000_000)))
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
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def picture_url(self) -> str | None:
        return self.picture.url if self.picture else None


class BagEntry(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="bag")
    item = models.ForeignKey(Item, models.RESTRICT, related_name="+")
    # Null for a quest's reward that waits for a free slot.
    slot = models.IntegerField(null=True)
    reward_for = models.ForeignKey("world.Quest", models.SET_NULL, null=True, related_name="+")
    acquired_at = models.DateTimeField()

    class Meta:
        verbose_name = _("item in a bag")
        verbose_name_plural = _("items in bags")
        constraints = [models.UniqueConstraint(fields=["player", "slot"], name="one_item_per_slot")]

    def __str__(self) -> str:
        return f"{self.item} ({self.player})"
