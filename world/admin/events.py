from django.contrib import admin
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from world.admin.base import ReadOnlyAdmin
from world.models import Event


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin[Event]):
    list_display = ("number", "time", "happened", "label", "actor")
    fields = ("number", "time", "happened", "label", "actor", "data")
    list_filter = ("kind",)
    search_fields = ("label", "actor")
    ordering = ("-number",)

    @admin.display(description=_("time"), ordering="number")
    def time(self, event: Event) -> str:
        return f"{timezone.localtime(event.at):%Y-%m-%d %H:%M:%S}"

    @admin.display(description=_("what happened"), ordering="kind")
    def happened(self, event: Event) -> str:
        return event.summary
