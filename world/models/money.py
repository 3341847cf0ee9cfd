from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.games import Game
from world.models.purposes import Play


class LedgerLine(models.Model):
    """Money that came to a player or left them. Never changed, and it outlives the player."""

    purpose = Play()

    game = models.ForeignKey(Game, models.CASCADE, related_name="ledger")
    player_id = models.UUIDField(db_index=True)
    player_name = models.CharField(_("player"), max_length=100)
    at = models.DateTimeField(_("time"))
    amount = models.BigIntegerField(_("amount"))
    balance = models.PositiveBigIntegerField(_("balance"))
    # Such as "quest" or "sale". Systems name theirs in `money_labels`.
    source = models.CharField(_("source"), max_length=20)
    reason = models.CharField(_("reason"), max_length=200, blank=True)
    actor = models.CharField(_("by"), max_length=150, blank=True)

    class Meta:
        verbose_name = _("ledger line")
        verbose_name_plural = _("ledger")

    def __str__(self) -> str:
        return f"{self.player_name} {self.amount:+}"
