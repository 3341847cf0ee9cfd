from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.lock import locked
from world.models import Item

AnyItem = TypeVar("AnyItem", bound=Item)


def save_item(*, item: AnyItem, by: str = "", **values: Any) -> AnyItem:
    """Create the item if it is unsaved, else edit it."""
    with locked(item.game_id, by=by) as lock:
        is_new = item._state.adding
        item = item if is_new else current(lock, item)
        assign(lock, item, values)
        require_own_name(item, item.name)
        item.save()
        lock.emit("item.created" if is_new else "item.edited", item)
    return item


def require_own_name(item: Item, name: str) -> None:
    """Files and commands name artifact types, so two cannot share a name."""
    twins = Item.objects.filter(game_id=item.game_id, kind=Item.Kind.ARTIFACT, name=name).exclude(pk=item.pk)
    if item.kind == Item.Kind.ARTIFACT and twins.exists():
        raise ValidationError({"name": _("This game already has a type with that name.")})


def delete_item(*, item: Item, by: str = "") -> None:
    """Raises `RestrictedError` while a bag, a spawn or a quest holds it."""
    with locked(item.game_id, by=by) as lock:
        lock.emit("item.deleted", item)
        item.delete()
