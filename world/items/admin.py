import re
from typing import Any, TypeVar

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from world.admin.base import InGameAdmin
from world.items import actions
from world.models import Item

AnyItem = TypeVar("AnyItem", bound=Item)

EFFECTS = ("resist_percent", "heals")
GEAR = ("protects", "detector_meters", "shows_anomalies_meters")


class ProtectionsField(forms.CharField):
    """`{"fire": 100, "acid": 50}` as "fire 100, acid 50"."""

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return ", ".join(f"{name} {percent}" for name, percent in value.items())
        return value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(self.prepare_value(initial or "") != (data or ""))

    def clean(self, value: Any) -> dict[str, int]:
        protects: dict[str, int] = {}
        for part in filter(None, map(str.strip, super().clean(value).split(","))):
            if not (found := re.fullmatch(r"(.*?[^\s:=])[\s:=]+([0-9]{1,9})\s*%?", part)):
                raise forms.ValidationError(
                    _("Write “%s” as a type and a percentage, such as: fire 100") % part
                )
            if found[1] in protects:
                raise forms.ValidationError(_("A type is named twice."))
            protects[found[1]] = int(found[2])
        return protects


class ItemAdmin(InGameAdmin[AnyItem]):
    fields = ("name", "rarity", "value", "picture")
    list_display = ("name", "rarity", "value", "thumbnail")
    search_fields = ("name",)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "protects":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        return ProtectionsField(
            label=capfirst(db_field.verbose_name),
            required=False,
            max_length=1000,
            help_text=_("Each type with its percentage, such as: fire 100, acid 50"),
        )

    def get_fieldsets(self, request: HttpRequest, obj: AnyItem | None = None) -> Any:
        folded = () if obj and (obj.resist_percent or obj.heals) else ("collapse",)
        return [
            (None, {"fields": self.fields}),
            (_("Protection and healing"), {"fields": EFFECTS, "classes": folded}),
            (
                _("Gear against types, and detectors"),
                {"fields": GEAR, "classes": () if obj and any(obj.gear.values()) else ("collapse",)},
            ),
        ]

    @admin.display(description=_("picture"))
    def thumbnail(self, item: Item) -> str:
        return (
            format_html('<img class="thumbnail" src="{}" alt="">', item.picture.url) if item.picture else "-"
        )

    def write(self, request: HttpRequest, form: Any, change: bool) -> AnyItem:
        return actions.save_item(item=form.instance, **form.values(*self.fields, *EFFECTS, *GEAR))

    def remove(self, request: HttpRequest, row: AnyItem) -> None:
        actions.delete_item(item=row)
