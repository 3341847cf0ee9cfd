import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.geo.geometry import Place
from world.models import Item, Timed
from world.models.fields import within
from world.models.purposes import SetUp


class Crate(Timed):
    purpose = SetUp()
    running_timers = {"lands_at": models.Q(state="falling")}

    class State(models.TextChoices):
        FALLING = "falling", _("On its way")
        LANDED = "landed", _("Landed")
        OPENED = "opened", _("Opened")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    item = models.ForeignKey(Item, models.RESTRICT, related_name="+", verbose_name=_("holds"))
    latitude = models.FloatField(validators=within((-90, 90)))
    longitude = models.FloatField(validators=within((-180, 180)))
    delay_minutes = models.IntegerField(_("lands after, minutes"), default=5, validators=within((0, 10_080)))

    state = models.CharField(_("state"), max_length=8, choices=State, default=State.FALLING, editable=False)
    lands_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return _("Crate of %(item)s") % {"item": self.item}

    @property
    def place(self) -> Place:
        return Place(self.latitude, self.longitude)
