"""What a bag does against a dose. `static/hazards/rules.js` has its twin."""

from collections.abc import Iterable

from world.models import Item

MOST_RESIST_PERCENT = 80


def percent_against(item: Item, anomaly_type: str) -> int:
    return sum(percent for name, percent in item.protects.items() if name.lower() == anomaly_type.lower())


def share_left(resist_percent: int, typed_percent: int) -> float:
    """Each sort of protection takes its share of what the other lets through."""
    return (1 - min(resist_percent, MOST_RESIST_PERCENT) / 100) * (1 - min(typed_percent, 100) / 100)


def share_let_through(bag: Iterable[Item], anomaly_type: str) -> float:
    items = list(bag)
    return share_left(
        sum(item.resist_percent for item in items), sum(percent_against(item, anomaly_type) for item in items)
    )
