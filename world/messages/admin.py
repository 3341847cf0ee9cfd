from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from world.admin.base import InGameAdmin
from world.admin.forms import ActionForm, LocalTimeField
from world.admin.unused import unused_fields
from world.messages.actions import timed_messages
from world.messages.models import TimedMessage


class PlanForm(ActionForm):
    class Meta:
        field_classes = dict.fromkeys(("starts_at", "ends_at", "at"), LocalTimeField)
        widgets = dict.fromkeys(("message", "text"), forms.Textarea({"rows": 3}))


@admin.register(TimedMessage)
class TimedMessageAdmin(InGameAdmin[TimedMessage]):
    EDITED = ("text", "at", "urgent", "offline", "team_ids")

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
