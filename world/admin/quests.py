from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from world.actions import quests
from world.admin.forms import ActionForm
from world.admin.tables import Table, WithTableAdmin
from world.models import Objective, Quest


class ObjectiveForm(ActionForm):
    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if not {"item", "foe"} & {*self.errors} and bool(data.get("item")) == bool(data.get("foe")):
            self.add_error("item", _("Choose either something to collect or something to kill."))
        return data


class ObjectiveTable(Table):
    def clean(self) -> None:
        seen = set()
        rows = self.kept_forms()
        for row in rows:
            if row.instance.target_id in seen:
                field = "item" if row.instance.item_id else "foe"
                row.add_error(field, _("Two objectives have the same target. Make them one."))
            seen.add(row.instance.target_id)
        if not rows and not any(self.errors):
            raise ValidationError(_("A quest needs at least one objective."))


class ObjectiveInline(admin.TabularInline[Objective, Quest]):
    model = Objective
    form = ObjectiveForm
    formset = ObjectiveTable
    min_num = 1
    extra = 0

    def get_formset(self, request: Any, obj: Quest | None = None, **kwargs: Any) -> Any:
        formset: Any = super().get_formset(request, obj, **kwargs)
        formset.form.game = request.game
        return formset


@admin.register(Quest)
class QuestAdmin(WithTableAdmin[Quest]):
    fields = ("title", "description", "reward_xp", "reward_item", "repeatable")
    inlines = (ObjectiveInline,)
    list_display = ("title", "goals", "reward_xp", "repeatable", "working_on_it", "finished_it")
    search_fields = ("title",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Quest]:
        return (
            super()
            .get_queryset(request)
            .prefetch_related("objectives__item", "objectives__foe")
            .annotate(
                active_count=Count("runs", filter=Q(runs__active=True)),
                finished_count=Count("runs", filter=Q(runs__completions__gt=0)),
            )
            .order_by("created_at")
        )

    @admin.display(description=_("objectives"))
    def goals(self, quest: Quest) -> str:
        return ", ".join(map(str, quest.objectives.all()))

    @admin.display(description=_("players on it"))
    def working_on_it(self, quest: Any) -> int:
        return quest.active_count

    @admin.display(description=_("players who finished"))
    def finished_it(self, quest: Any) -> int:
        return quest.finished_count

    def write(self, request: HttpRequest, form: Any, change: bool) -> Quest:
        goals = [quests.Goal(objective.target, objective.count) for objective in form.table]
        return quests.save_quest(quest=form.instance, goals=goals, **form.values(*self.fields))

    def remove(self, request: HttpRequest, row: Quest) -> None:
        quests.delete_quest(quest=row)
