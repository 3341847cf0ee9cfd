from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from world.admin.tables import Table, WithTableAdmin
from world.models import Schedule, ScheduleRange
from world.rules import timetables
from world.schedules import actions


class RangeTable(Table):
    def clean(self) -> None:
        rows = self.kept_forms()
        if pair := timetables.overlap([row.instance.span for row in rows]):
            culprit = [row for row in rows if row.instance.span in pair][-1]
            culprit.add_error("start", actions.overlap_error(*pair))


class RangeInline(admin.TabularInline[ScheduleRange, Schedule]):
    model = ScheduleRange
    formset = RangeTable
    min_num = 1
    extra = 1
    formfield_overrides = {models.TimeField: {"widget": forms.TimeInput({"type": "time"}, "%H:%M")}}


@admin.register(Schedule)
class ScheduleAdmin(WithTableAdmin[Schedule]):
    fieldsets = (
        (
            None,
            {
                "fields": ("name",),
                "description": _("A range may cross midnight. At other times, a spawn's own delay holds."),
            },
        ),
    )
    inlines = (RangeInline,)
    list_display = ("name", "times_of_day")

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Schedule]:
        return super().get_queryset(request).prefetch_related("ranges")

    @admin.display(description=_("times of day"))
    def times_of_day(self, schedule: Schedule) -> str:
        return "; ".join(map(str, schedule.ranges.all()))

    def write(self, request: HttpRequest, form: Any, change: bool) -> Schedule:
        spans = [row.span for row in form.table]
        return actions.save_schedule(schedule=form.instance, name=form.instance.name, spans=spans)

    def remove(self, request: HttpRequest, row: Schedule) -> None:
        actions.delete_schedule(schedule=row)
