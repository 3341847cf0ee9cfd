from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from world.admin.base import ReadOnlyAdmin
from world.models import LedgerLine
from world.money.queries import has_money, label_of


@admin.register(LedgerLine)
class LedgerAdmin(ReadOnlyAdmin[LedgerLine]):
    fields = list_display = ("time", "player_name", "change", "balance", "origin", "reason", "actor")
    search_fields = ("player_name", "reason", "actor")
    ordering = ("-pk",)

    def get_model_perms(self, request: HttpRequest) -> dict[str, Any]:
        """With none, it is left out of the menu."""
        game = getattr(request, "game", None)
        return super().get_model_perms(request) if game and has_money(game) else {}

    @admin.display(description=_("time"), ordering="pk")
    def time(self, line: LedgerLine) -> str:
        return f"{timezone.localtime(line.at):%Y-%m-%d %H:%M:%S}"

    @admin.display(description=_("amount"), ordering="amount")
    def change(self, line: LedgerLine) -> str:
        return f"{line.amount:+}"

    @admin.display(description=_("source"), ordering="source")
    def origin(self, line: LedgerLine) -> str:
        return label_of(line.source)


def unused_money_fields(request: Any) -> set[str]:
    is_used = request.game and ("money" in request.game.options or has_money(request.game))
    return set() if is_used else {"money", "reward_money"}
