from typing import Any, TypeVar

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from world.admin.base import InGameAdmin
from world.items import actions
from world.models import Item

AnyItem = TypeVar("AnyItem", bound=Item)

EFFECTS = ("resist_percent", "heals", "treats_wounds")


class ItemAdmin(InGameAdmin[AnyItem]):
    fields = ("name", "rarity", "value", "picture")
    list_display = ("name", "rarity", "value", "thumbnail")
    search_fields = ("name",)

    def get_fieldsets(self, request: HttpRequest, obj: AnyItem | None = None) -> Any:
        folded = () if obj and any(getattr(obj, name) for name in EFFECTS) else ("collapse",)
        return [
            (None, {"fields": self.fields}),
            (_("Protection and healing"), {"fields": EFFECTS, "classes": folded}),
        ]

    @admin.display(description=_("picture"))
    def thumbnail(self, item: Item) -> str:
        return (
            format_html('<img class="thumbnail" src="{}" alt="">', item.picture.url) if item.picture else "-"
        )

    def write(self, request: HttpRequest, form: Any, change: bool) -> AnyItem:
        return actions.save_item(item=form.instance, **form.values(*self.fields, *EFFECTS))

    def remove(self, request: HttpRequest, row: AnyItem) -> None:
        actions.delete_item(item=row)
