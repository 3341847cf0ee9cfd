from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from world.actions import phases, timed_messages
from world.admin.base import InGameAdmin
from world.admin.forms import ActionForm, LocalTimeField
from world.admin.unused import unused_fields
from world.models.phases import Phase, TimedMessage


class PlanForm(ActionForm):
    class Meta:
        field_classes = dict.fromkeys(("starts_at", "ends_at", "at"), LocalTimeField)
        widgets = dict.fromkeys(("message", "text"), forms.Textarea({"rows": 3}))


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


@admin.register(TimedMessage)
class TimedMessageAdmin(InGameAdmin[TimedMessage]):
    EDITED = ("text", "at", "urgent", "team_ids")

    form = PlanForm
    list_display = ("text", "at", "urgent", "state")

    def get_fields(self, request: Any, obj: TimedMessage | None = None) -> Any:
        # The page of a sent one is read-only, and would show the teams' ids.
        hidden = unused_fields(request.game) | ({"team_ids"} if obj and obj.sent_at else set())
        return [name for name in self.EDITED if name not in hidden]

    def has_change_permission(self, request: HttpRequest, obj: TimedMessage | None = None) -> bool:
        return not (obj and obj.sent_at) and super().has_change_permission(request, obj)

    def write(self, request: HttpRequest, form: Any, change: bool) -> TimedMessage:
        values = form.values(*self.EDITED)
        if change:
            return timed_messages.update_message(message=form.instance, **values)
        return timed_messages.plan_message(game=form.game, **values)

    def remove(self, request: HttpRequest, row: TimedMessage) -> None:
        timed_messages.delete_message(message=row)
