from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hazards.actions import hazards
from hazards.models import Hazard
from world.admin.base import InGameAdmin
from world.admin.media import module
from world.admin.unused import unused_fields
from world.areas.admin import AreaForm

SETTINGS = ("anomaly_type", "dose_per_minute", "wait_seconds", "visible", "team_ids")


class HazardForm(AreaForm):
    class Meta:
        help_texts = {
            "kind": _(
                "An anomaly gives a dose, a shelter protects from a deadly emission, and at a base the dead "
                "return."
            )
        }

    @property
    def media(self) -> forms.Media:
        return super().media + module("hazards/form.js")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = Hazard.objects.filter(game=self.game).exclude(pk=self.instance.pk)
        self.fields["map"].widget.config["others"] = [one.geometry for one in others]


@admin.register(Hazard)
class HazardAdmin(InGameAdmin[Hazard]):
    form = HazardForm
    change_list_template = "admin/importable_change_list.html"
    list_display = ("name", "kind", "effect", "visible")
    list_filter = ("kind",)
    search_fields = ("name",)
    radio_fields = {"kind": admin.HORIZONTAL}

    def get_fields(self, request: Any, obj: Hazard | None = None) -> Any:
        drawing = ("map", "rings") if not obj or self.has_change_permission(request, obj) else ()
        unused = unused_fields(request.game)
        return [name for name in ("kind", "name", *drawing, *SETTINGS) if name not in unused]

    @admin.display(description=_("effect"))
    def effect(self, hazard: Hazard) -> str:
        if hazard.kind == Hazard.Kind.ANOMALY:
            dose = gettext("Dose: %(dose)s a minute") % {"dose": hazard.dose_per_minute}
            return f"{hazard.anomaly_type} · {dose}" if hazard.anomaly_type else dose
        if hazard.kind == Hazard.Kind.BASE:
            return gettext("The dead return after %(seconds)s s here") % {"seconds": hazard.wait_seconds}
        return gettext("Protects from emissions")

    def write(self, request: HttpRequest, form: Any, change: bool) -> Hazard:
        values = form.values("kind", "name", *SETTINGS) | {"geometry": form.geometry}
        if change:
            return hazards.update_hazard(hazard=form.instance, **values)
        return hazards.create_hazard(game=form.game, **values)

    def remove(self, request: HttpRequest, row: Hazard) -> None:
        hazards.delete_hazard(hazard=row)
