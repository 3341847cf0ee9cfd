from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.editing import assign, current, next_number
from world.engine.lock import locked
from world.models import Item

AnyItem = TypeVar("AnyItem", bound=Item)


def save_item(*, item: AnyItem, by: str = "", **values: Any) -> AnyItem:
    """Create the item if it is unsaved, else edit it."""
    with locked(item.game_id, by=by) as lock:
        is_new = item._state.adding
        item = item if is_new else current(lock, item)
        item.named_by_gm |= "name" in assign(lock, item, values)
        _require_own_identity(item)
        item.save()
        lock.emit("item.created" if is_new else "item.edited", item)
    return item


def _require_own_identity(item: Item) -> None:
    """Files and commands know artifact types by name, and collectibles by number."""
    others = Item.objects.filter(game_id=item.game_id, kind=item.kind).exclude(pk=item.pk)
    if item.kind == Item.Kind.ARTIFACT:
        if others.filter(name=item.name).exists():
            raise ValidationError({"name": _("This game already has a type with that name.")})
    elif item.number is None:
        item.number = next_number(others)
    elif others.filter(number=item.number).exists():
        raise ValidationError({"number": _("This game already has an item with that number.")})


def delete_item(*, item: Item, by: str = "") -> None:
    """Raises `RestrictedError` while a bag, a spawn or a quest holds it."""
    with locked(item.game_id, by=by) as lock:
        lock.emit("item.deleted", item)
        item.delete()
