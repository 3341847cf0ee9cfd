import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.geo.geometry import Place
from world.models import ForTeams, Game
from world.models.fields import within
from world.models.purposes import SetUp


class Landmark(ForTeams):
    """A named place on the map. No rule reads it, so it may lie outside the play area."""

    purpose = SetUp()

    # `static/landmarks/pda.js` draws them.
    class Symbol(models.TextChoices):
        FLAG = "flag", _("Flag")
        AID = "aid", _("First aid")
        BAR = "bar", _("Food and drink")
        WATER = "water", _("Drinking water")
        TOILET = "toilet", _("Toilet")
        CAMP = "camp", _("Camp")
        PARKING = "parking", _("Parking")
        INFO = "info", _("Information")
        DANGER = "danger", _("Danger")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=60, help_text=_("Players see it on their map."))
    symbol = models.CharField(_("symbol"), max_length=10, choices=Symbol, default=Symbol.FLAG)
    latitude = models.FloatField(validators=within((-90, 90)))
    longitude = models.FloatField(validators=within((-180, 180)))

    class Meta:
        verbose_name = _("landmark")
        verbose_name_plural = _("landmarks")
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def place(self) -> Place:
        return Place(self.latitude, self.longitude)
