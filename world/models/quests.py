"""The bases by which a system takes part in quests. The quests themselves are in `world.quests`."""

import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.games import Game
from world.models.purposes import SetUp


class Foe(models.Model):
    """A kind of thing that can be killed, as far as quests need to know it. A system extends it."""

    purpose = SetUp()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=100)

    class Meta:
        verbose_name = _("NPC type")
        ordering = ["name"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class ObjectiveTargets(models.Model):
    """A system extends it with a `RESTRICT` key for each target of its kind, and `purpose = SetUp()`."""

    objective = models.OneToOneField("world.Objective", models.CASCADE, related_name="+")

    class Meta:
        abstract = True
        ordering = ["id"]
        default_permissions = ()
