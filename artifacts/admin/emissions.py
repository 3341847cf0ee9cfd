from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from artifacts.actions import emissions
from artifacts.models import Emission
from world.admin.base import InGameAdmin
from world.admin.countdowns import LIVE_LIST, countdown
from world.admin.forms import ActionForm, LocalTimeField


class EmissionForm(ActionForm):
    at = LocalTimeField(
        label=_("Time"),
        required=False,
        help_text=_(
            "When every free or waiting artifact appears at a new place. Leave empty to warn right now."
        ),
    )


@admin.register(Emission)
class EmissionAdmin(InGameAdmin[Emission]):
    form = EmissionForm
    fields = ("at", "warning_seconds", "deadly")
    list_display = ("__str__", "warning_seconds", "deadly", "state", "strikes")
    list_select_related = ("game",)

    @property
    def media(self) -> forms.Media:
        return super().media + LIVE_LIST

    def has_change_permission(self, request: HttpRequest, obj: Emission | None = None) -> bool:
        return False

    @admin.display(description=_("strikes"))
    def strikes(self, emission: Emission) -> str:
        return countdown(emission.game, emission.strikes_at) if emission.strikes_at else "-"

    def write(self, request: HttpRequest, form: Any, change: bool) -> Emission:
        given = form.cleaned_data
        emission = emissions.plan_emission(
            game=form.game, at=given["at"], warning_seconds=given["warning_seconds"], deadly=given["deadly"]
        )
        for warning in emissions.deadly_warnings(form.game) if emission.deadly else ():
            self.message_user(request, warning, messages.WARNING)
        return emission

    def remove(self, request: HttpRequest, row: Emission) -> None:
        emissions.cancel_emission(emission=row)
