"""Whether a game has money, and what its sources are called."""

from django.utils.translation import gettext_lazy as _

from world.engine.systems import declared
from world.models import Game, Quest

# Systems add their `money_labels`.
LABELS: dict[str, object] = {
    "start": _("Starting money"),
    "quest": _("Quest reward"),
    "gm": _("Game master"),
}


def label_of(source: str) -> str:
    return str(LABELS.get(source, source))


def has_money(game: Game) -> bool:
    return (
        bool(game.starting_money)
        or game.rank_by == Game.Ranking.MONEY
        or game.ledger.exists()
        or Quest.objects.filter(game=game, reward_money__gt=0).exists()
        or any(system.uses_money(game) for system in declared())
    )
