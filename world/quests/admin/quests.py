from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils import formats, timezone
from django.utils.html import format_html_join
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from world.admin.countdowns import badge
from world.admin.flaws import FlawsAdmin
from world.admin.forms import ActionForm, LocalTimeField
from world.admin.tables import WithTableAdmin
from world.admin.unused import unused_fields
from world.models import Team
from world.money.admin import unused_money_fields
from world.quests.actions import quests
from world.quests.admin.objectives import ObjectiveInline, goal_of
from world.quests.models import Quest
from world.quests.queries.objectives import COLLECT, CORE_TARGETS, Goal, goals_of, objective_kinds

BASICS = ("title", "description", "reward_xp", "reward_money", "reward_points", "reward_item", "repeatable")
STORY = ("team_ids", "phase", "opens_at", "closes_at", "max_completions", "ordered", "assigned", "shared")
BADGES = {Quest.State.WAITING: "scheduled", Quest.State.OPEN: "alive", Quest.State.CLOSED: "off"}


class QuestForm(ActionForm):
    requires = forms.ModelMultipleChoiceField(
        Quest.objects.all(),
        label=_("Finish first"),
        help_text=_("A player sees this quest only once they have finished all that are ticked."),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["requires"]
        field.queryset = field.queryset.exclude(pk=self.instance.pk)
        self.initial["requires"] = self.instance.required_ids


def _worded(goal: Goal) -> str:
    kind = objective_kinds().get(goal.kind)
    name = goal.name if goal.needed == 1 and kind is not COLLECT else f"{goal.needed} × {goal.name}"
    stay = f" ({goal.seconds} s)" if goal.seconds else ""
    return f"{kind.label if kind else goal.kind}: {name}{stay}"


def _has_story(quest: Quest) -> bool:
    return bool(quest.required_ids) or any(getattr(quest, name) for name in STORY)


def _story_of(quest: Quest) -> list[str]:
    teams = Team.objects.filter(game_id=quest.game_id, pk__in=quest.team_ids) if quest.team_ids else ()
    times = {name: getattr(quest, name) for name in ("opens_at", "closes_at")}
    values = {
        "team_ids": ", ".join(map(str, teams)),
        "phase": quest.phase,
        **{name: at and formats.date_format(timezone.localtime(at), "j M H:i") for name, at in times.items()},
        "max_completions": quest.max_completions,
    }
    lines = [f"{_label(name)}: {value}" for name, value in values.items() if value]
    if required := ", ".join(str(one.required) for one in quest.prerequisites.all()):
        lines.append(f"{gettext('Finish first')}: {required}")
    return lines + [_label(name) for name in ("ordered", "assigned", "shared") if getattr(quest, name)]


def _label(name: str) -> str:
    field: Any = Quest._meta.get_field(name)
    return str(capfirst(field.verbose_name))


def _lines(texts: Any) -> str:
    return format_html_join("", "<div>{}</div>", ((text,) for text in texts))


@admin.register(Quest)
class QuestAdmin(FlawsAdmin[Quest], WithTableAdmin[Quest]):
    form = QuestForm
    change_form_template = "quests/change_form.html"
    formfield_overrides = {models.DateTimeField: {"form_class": LocalTimeField}}
    inlines = (ObjectiveInline,)
    list_display = ("title", "goals", "reward_xp", "repeatable", "working_on_it", "finished_it")
    search_fields = ("title",)

    class Media:
        css = {"all": ["quests/objectives.css"]}

    def get_fieldsets(self, request: Any, obj: Quest | None = None) -> Any:
        unused = unused_fields(request.game) | unused_money_fields(request)
        if "team" in unused:
            unused |= {name for name in ("shared", "reward_points") if not getattr(obj, name, None)}
        if not Quest.objects.filter(game=request.game).exclude(pk__in=[obj.pk] if obj else []).exists():
            unused.add("requires")
        story = [name for name in ("requires", *STORY) if name not in unused]
        is_used = (obj and _has_story(obj)) or any(map(request.POST.get, story))
        folded = () if is_used else ("collapse",)
        return [
            (None, {"fields": [name for name in BASICS if name not in unused]}),
            (_("Story: who gets it, and when"), {"fields": story, "classes": folded}),
        ]

    def get_list_display(self, request: HttpRequest) -> Any:
        title, goals, *rest = super().get_list_display(request)
        story = ["story", "status"] if any(map(_has_story, self.get_queryset(request))) else []
        return [title, goals, *story, *rest]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Quest]:
        return (
            super()
            .get_queryset(request)
            .select_related("phase")
            .prefetch_related(*CORE_TARGETS, "prerequisites__required")
            .annotate(
                active_count=Count("runs", filter=Q(runs__active=True), distinct=True),
                finished_count=Count("runs", filter=Q(runs__completions__gt=0), distinct=True),
                teams_count=Count("team_runs", filter=Q(team_runs__active=True), distinct=True),
            )
            .order_by("created_at")
        )

    @admin.display(description=_("objectives"))
    def goals(self, quest: Quest) -> str:
        return _lines(map(_worded, goals_of(quest.objectives.all()).values()))

    @admin.display(description=_("story"))
    def story(self, quest: Quest) -> str:
        return " · ".join(_story_of(quest))

    @admin.display(description=_("state"))
    def status(self, quest: Quest) -> str:
        state = Quest.State(quest.state_at(timezone.now()))
        return badge(BADGES[state], state.label)

    @admin.display(description=_("players on it"))
    def working_on_it(self, quest: Any) -> int | str:
        if quest.state != Quest.State.OPEN:
            return 0
        if quest.assigned:
            return gettext("all who can")
        return gettext("Teams: %d") % quest.teams_count if quest.teams_count else quest.active_count

    @admin.display(description=_("players who finished"))
    def finished_it(self, quest: Any) -> int:
        return quest.finished_count

    def write(self, request: HttpRequest, form: Any, change: bool) -> Quest:
        return quests.save_quest(
            quest=form.instance,
            goals=[goal_of(objective) for objective in form.table],
            requires=form.cleaned_data["requires"],
            **form.values(*BASICS, *STORY),
        )

    def remove(self, request: HttpRequest, row: Quest) -> None:
        quests.delete_quest(quest=row)
