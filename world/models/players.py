import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from world import tokens
from world.models.games import Game


class Player(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="players")
    name = models.CharField(_("name"), max_length=100)
    xp = models.BigIntegerField(_("XP"), default=0, editable=False)
    token_salt = models.CharField(max_length=64, editable=False)
    # Empty while the player's access is revoked.
    token_fingerprint = models.CharField(max_length=64, db_index=True, editable=False)

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def __str__(self) -> str:
        return self.name

    @property
    def token(self) -> str:
        return tokens.derive_token("join", self.token_salt)

    @property
    def join_path(self) -> str | None:
        """None once revoked, or when the server's secret key is no longer the one that made the token."""
        if tokens.fingerprint(self.token) != self.token_fingerprint:
            return None
        return reverse("join", args=[self.token])


class LastPosition(models.Model):
    """Apart from `Player`, because it is written outside the game's lock."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="last_position")
    latitude = models.FloatField()
    longitude = models.FloatField()
    accuracy = models.FloatField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.latitude}, {self.longitude}"
