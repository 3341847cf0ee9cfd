"""Both rows last until their `timer_at`, and are then deleted."""

import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.geo.geometry import Place
from world.models import Player, Team, Timed
from world.models.purposes import Play
from world.models.teams import TeamIds


class Pin(Timed):
    """A leader's mark on their team's map."""

    purpose = Play()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    text = models.CharField(max_length=40)
    latitude = models.FloatField()
    longitude = models.FloatField()
    author = models.CharField(max_length=100, editable=False)

    class Meta(Timed.Meta):
        app_label = "world"
        default_permissions = ()
        verbose_name = _("pin")
        verbose_name_plural = _("pins")

    def __str__(self) -> str:
        return self.text

    @property
    def place(self) -> Place:
        return Place(self.latitude, self.longitude)


class Reveal(Timed):
    """Shows one player, or whoever is in a team, to other teams."""

    purpose = Play()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # With both gone it shows nobody, and still ends with an event.
    player = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="+")
    to_team_ids = TeamIds()
    name = models.CharField(max_length=100, editable=False)

    class Meta(Timed.Meta):
        app_label = "world"
        default_permissions = ()
        verbose_name = _("reveal")
        verbose_name_plural = _("reveals")

    def __str__(self) -> str:
        return self.name

    def shows(self, player: Player) -> bool:
        return player.pk == self.player_id or (self.team_id is not None and player.team_id == self.team_id)
