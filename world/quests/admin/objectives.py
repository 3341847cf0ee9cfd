"""A quest's objectives on its form. Each row has the fields of every kind, and a script shows its own."""

import json
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from world.admin.forms import ActionForm
from world.admin.tables import Table
from world.engine.objectives import ObjectiveKind
from world.models import Area, Game
from world.quests.models import Objective, Quest
from world.quests.queries.objectives import COLLECT, KILL, Goal, goals_of, objective_kinds

REQUIRED = forms.Field.default_error_messages["required"]


class TargetField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        note = getattr(obj, "note", "")
        return f"{obj}: {note}" if note else str(obj)


@dataclass(frozen=True)
class Offer:
    """A kind, with what it can be about in one game."""

    kind: ObjectiveKind
    # By the name of the form's field.
    targets: dict[str, QuerySet[Any]]

    @classmethod
    def of(cls, kind: ObjectiveKind, game: Game) -> "Offer":
        prefix = "" if kind.table is Objective else f"{kind.name}_"
        rows = (model._default_manager.filter(game=game) for model in kind.target_models)
        return cls(kind, {prefix + name: found for name, found in zip(kind.targets, rows, strict=True)})

    @property
    def field_names(self) -> list[str]:
        kind = self.kind
        wanted = {"text": kind not in (COLLECT, KILL), "count": kind.counted, "seconds": kind.timed}
        return [*self.targets, *(name for name, is_wanted in wanted.items() if is_wanted)]


def offers_in(game: Game) -> dict[str, Offer]:
    offers = (Offer.of(kind, game) for kind in objective_kinds().values())
    return {
        offer.kind.name: offer
        for offer in offers
        if offer.kind is COLLECT or all(rows.exists() for rows in offer.targets.values())
    }


class ObjectiveForm(ActionForm):
    """Leaves what it states in `instance.goal`."""

    offers: dict[str, Offer]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            goal = goal_of(self.instance)
            names = self.offers[goal.kind].targets if goal.kind in self.offers else ()
            self.initial.update({name: target.pk for name, target in zip(names, goal.targets, strict=False)})
            self.initial.update({"kind": goal.kind, "count": goal.needed, "text": goal.text})
            self.initial["seconds"] = goal.seconds or None

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.errors:
            return data
        offer = self.offers[data["kind"]]
        kind = offer.kind
        for name in [*(offer.targets or ["text"]), *(["count"] if kind.counted else [])]:
            if not data[name]:
                self.add_error(name, REQUIRED)
        if not self.errors:
            first, second, *_rest = [*(data[name] for name in offer.targets), None, None]
            count = data["count"] if kind.counted else 1
            seconds = (data["seconds"] or 0) if kind.timed else 0
            self.instance.goal = Goal(first, count, kind.name, seconds, data["text"], second)
        return data


def goal_of(objective: Any) -> Goal:
    return getattr(objective, "goal", None) or goals_of([objective])[objective.pk]


def form_for(game: Game) -> type[ObjectiveForm]:
    offers = offers_in(game)
    shown = json.dumps({name: offer.field_names for name, offer in offers.items()})
    fields: dict[str, Any] = {
        "kind": forms.ChoiceField(
            label=_("Kind"),
            choices=[(name, offer.kind.label) for name, offer in offers.items()],
            initial=COLLECT.name,
            widget=forms.Select({"data-fields": shown}),
        )
    }
    for offer in offers.values():
        for name, rows in offer.targets.items():
            # Nobody is sent where they must not go.
            choices = rows.exclude(kind=Area.Kind.NO_GO) if rows.model is Area else rows
            fields[name] = TargetField(choices, label=capfirst(rows.model._meta.verbose_name), required=False)
    for name in ("text", "count", "seconds"):
        column: Any = Objective._meta.get_field(name)
        fields[name] = column.formfield(required=False, validators=column.validators, initial=None)
    fields["count"].initial = 1
    fields["text"].widget.attrs["data-with-target"] = _("Name for players (optional)")
    return type("ObjectiveForm", (ObjectiveForm,), {**fields, "offers": offers, "game": game})


class ObjectiveTable(Table):
    def clean(self) -> None:
        seen = set()
        rows = self.kept_forms()
        for row in rows:
            # The action judges the other kinds, which an ordered quest may repeat.
            if (goal := row.instance.goal).kind in (COLLECT.name, KILL.name):
                if goal.target in seen:
                    (field,) = row.offers[goal.kind].targets
                    row.add_error(field, _("Two objectives have the same target. Make them one."))
                seen.add(goal.target)
        if not rows and not any(self.errors):
            raise ValidationError(_("A quest needs at least one objective."))

    def contents(self, rows: list[Any]) -> list[list[str]]:
        return [[str(getattr(part, "pk", part)) for part in goal_of(row)] for row in rows]


class ObjectiveInline(admin.StackedInline[Objective, Quest]):
    model = Objective
    formset = ObjectiveTable
    min_num = 1
    extra = 0

    def get_fields(self, request: Any, obj: Quest | None = None) -> list[Any]:
        return list(form_for(request.game).base_fields)

    def get_formset(self, request: Any, obj: Quest | None = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, **{**kwargs, "form": form_for(request.game), "fields": ()})
