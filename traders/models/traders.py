import uuid
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from world.geo.geometry import Place
from world.models import BagEntry, ForTeams, Game, Item, Timed
from world.models.fields import range_constraint, within
from world.models.games import MONEY
from world.models.purposes import SetUp
from world.models.quests import ObjectiveTargets

BUY_PERCENT = (0, 1000)
STOCK_COUNT = (0, 100_000)
RESTOCK_MINUTES = (1, 10_080)


class Trader(ForTeams):
    purpose = SetUp()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=100, help_text=_("Players see it on their map."))
    latitude = models.FloatField(validators=within((-90, 90)))
    longitude = models.FloatField(validators=within((-180, 180)))
    buy_percent = models.IntegerField(
        _("pays, percent"),
        default=100,
        validators=within(BUY_PERCENT),
        help_text=_("The share of an item's value that a player gets for it, rounded down."),
    )

    class Meta:
        verbose_name = _("trader")
        verbose_name_plural = _("traders")
        ordering = ["name", "id"]
        constraints = [range_constraint("buy_percent", BUY_PERCENT)]

    def __str__(self) -> str:
        return self.name

    @property
    def place(self) -> Place:
        return Place(self.latitude, self.longitude)

    def pays_for(self, item: Item) -> int:
        return item.value * self.buy_percent // 100

    def takes(self, entry: BagEntry) -> bool:
        """As a delivery: not what it sold itself, or buying and handing back would pay for ever."""
        return entry.sold_by != self.pk


class Stock(Timed):
    """One thing that a trader sells."""

    purpose = SetUp()
    running_timers = {"restocks_at": models.Q()}

    trader = models.ForeignKey(Trader, models.CASCADE, related_name="stock")
    item = models.ForeignKey(Item, models.RESTRICT, related_name="+", verbose_name=_("item"))
    price = models.IntegerField(_("price"), validators=within(MONEY))
    # A full shelf. Null for one that never runs out.
    count = models.IntegerField(_("how many"), null=True, blank=True, validators=within(STOCK_COUNT))
    restock_minutes = models.IntegerField(
        _("restock after, minutes"), null=True, blank=True, validators=within(RESTOCK_MINUTES)
    )

    left = models.PositiveIntegerField(_("left"), null=True, editable=False)
    restocks_at = models.DateTimeField(null=True, editable=False)

    class Meta(Timed.Meta):
        verbose_name = _("thing for sale")
        verbose_name_plural = _("for sale")
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["trader", "item"], name="one_price_per_item"),
            range_constraint("price", MONEY),
        ]

    def __str__(self) -> str:
        return f"{self.item} ({self.trader})"

    def clean(self) -> None:
        if self.restock_minutes and self.count is None:
            message = _("Say how many there are. Without a number it never runs out.")
            raise ValidationError({"count": message})

    def is_restocked_by(self, timer_now: datetime) -> bool:
        return self.restocks_at is not None and self.restocks_at <= timer_now

    def left_at(self, timer_now: datetime) -> int | None:
        """True also before a late tick has restocked it."""
        return self.count if self.is_restocked_by(timer_now) else self.left


class DeliverTarget(ObjectiveTargets):
    """What a quest's objective wants taken to whom."""

    purpose = SetUp()

    item = models.ForeignKey(Item, models.RESTRICT, related_name="+", verbose_name=_("item"))
    trader = models.ForeignKey(Trader, models.RESTRICT, related_name="+", verbose_name=_("trader"))

    def __str__(self) -> str:
        return f"{self.objective.quest} ({self.item} → {self.trader})"


def traders_of(game: Game) -> models.QuerySet[Trader]:
    return Trader.objects.filter(game=game)


def with_stock(traders: models.QuerySet[Trader]) -> models.QuerySet[Trader]:
    return traders.prefetch_related("stock__item")
