from typing import Any, NoReturn

from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.games import Game
from world.models.purposes import Play


def _refuse() -> NoReturn:
    raise TypeError("A ledger line is never changed or deleted. Book another that makes up for it.")


class Lines(models.QuerySet["LedgerLine"]):
    def update(self, **values: Any) -> NoReturn:
        _refuse()

    def delete(self) -> NoReturn:
        _refuse()


class LedgerLine(models.Model):
    """Money that came to a player or left them. Never changed, and it outlives the player."""

    purpose = Play(outlives_reset=True)

    game = models.ForeignKey(Game, models.CASCADE, related_name="ledger")
    player_id = models.UUIDField(db_index=True)
    player_name = models.CharField(_("player"), max_length=100)
    at = models.DateTimeField(_("time"))
    amount = models.BigIntegerField(_("amount"))
    balance = models.PositiveBigIntegerField(_("balance"))
    # Such as "quest" or "sale". Systems name theirs in `money_labels`.
    source = models.CharField(_("source"), max_length=20)
    # One half of a transfer, which neither makes money nor uses it up.
    between_players = models.BooleanField(default=False)
    reason = models.CharField(_("reason"), max_length=200, blank=True)
    actor = models.CharField(_("by"), max_length=150, blank=True)

    objects = Lines.as_manager()

    class Meta:
        verbose_name = _("ledger line")
        verbose_name_plural = _("ledger")

    def __str__(self) -> str:
        return f"{self.player_name} {self.amount:+}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            _refuse()
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse()
