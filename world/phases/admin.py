from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from world.admin.base import InGameAdmin
from world.messages.admin import PlanForm
from world.models.phases import Phase
from world.phases.actions import phases


@admin.register(Phase)
class PhaseAdmin(InGameAdmin[Phase]):
    EDITED = ("name", "starts_at", "ends_at", "message")

    fieldsets = (
        (
            None,
            {
                "fields": EDITED,
                "description": _(
                    "Spawns, quests and tags can belong to a phase, and are then in play only while it runs. "
                    "A pause does not move these times."
                ),
            },
        ),
    )
    form = PlanForm
    list_display = ("name", "state", "starts_at", "ends_at", "message")

    def write(self, request: HttpRequest, form: Any, change: bool) -> Phase:
        values = form.values(*self.EDITED)
        if change:
            return phases.update_phase(phase=form.instance, **values)
        return phases.create_phase(game=form.game, **values)

    def remove(self, request: HttpRequest, row: Phase) -> None:
        phases.delete_phase(phase=row)
