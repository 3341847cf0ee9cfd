from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from world.admin.base import InGameAdmin
from world.admin.places import PlaceForm
from world.geo.geometry import Place

from . import actions
from .models import Crate


class CrateForm(PlaceForm):
    def stored_place(self) -> Place | None:
        return None if self.instance._state.adding else self.instance.place


@admin.register(Crate)
class CrateAdmin(InGameAdmin[Crate]):
    form = CrateForm
    fields = ("item", "map", ("latitude", "longitude"), "delay_minutes")
    list_display = ("__str__", "state")

    def write(self, request: HttpRequest, form: Any, change: bool) -> Crate:
        return actions.save_crate(
            crate=form.instance, **form.values("item", "delay_minutes"), **form.place._asdict()
        )

    def remove(self, request: HttpRequest, row: Crate) -> None:
        actions.delete_crate(crate=row)
