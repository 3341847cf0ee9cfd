from collections.abc import Iterator

from django.utils.translation import gettext as _

from hazards.models import Hazard
from world.engine.flaws import Flaw
from world.models import Game


def protection_against_nothing(game: Game) -> Iterator[Flaw]:
    """Types are matched by name, so this is most often a typing error."""
    anomalies = Hazard.objects.filter(game=game, kind=Hazard.Kind.ANOMALY)
    types = {name.lower() for name in anomalies.values_list("anomaly_type", flat=True)}
    for item in game.items.exclude(protects={}):
        for name in item.protects:
            if name.lower() not in types:
                text = _("“%(item)s” protects against “%(type)s”, but no anomaly has that type.")
                yield Flaw(text % {"item": item.name, "type": name})
