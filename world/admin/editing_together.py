"""A list action that makes the same change to every selected row."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from world.admin.list_actions import each_row
from world.engine.batches import long_work
from world.models import Game
from world.sessions.current_game import current_game
from world.surfaces.views import show

MOST_AT_ONCE = 1000
NAMED = 10
UNCHANGED = gettext_lazy("Leave as it is")
SELECTION = ("action", "select_across", "_selected_action")


class TogetherForm(forms.Form):
    """Every field is optional, and an empty one changes nothing."""

    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.game = game

    def changes(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}


def edit_together(
    page: admin.ModelAdmin[Any],
    request: HttpRequest,
    chosen: QuerySet[Any],
    form_class: type[TogetherForm],
    edit: Callable[[Any, dict[str, Any]], object],
) -> HttpResponse | None:
    """Asks what to change, then calls `edit(row, changes)` for all the rows, or for none if one refuses."""
    rows = list(chosen[: MOST_AT_ONCE + 1])
    if len(rows) > MOST_AT_ONCE:
        messages.error(request, _("Select at most %(count)d to edit together.") % {"count": MOST_AT_ONCE})
        return None
    form = form_class(current_game(request), request.POST if "apply" in request.POST else None)
    if form.is_valid():
        try:
            _try_out(form, rows, edit)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            edited = each_row(page, request, chosen, lambda row: edit(row, form.changes()))
            messages.success(request, _("Edited: %(count)d.") % {"count": len(edited)})
            return None
    return show(
        request,
        "admin/edit_together.html",
        _("Edit together"),
        form=form,
        names=rows[:NAMED],
        unnamed=len(rows[NAMED:]),
        selection=[(name, value) for name in SELECTION for value in request.POST.getlist(name)],
        opts=page.opts,
    )


class _Undo(Exception):
    pass


def _try_out(form: TogetherForm, rows: list[Any], edit: Callable[[Any, dict[str, Any]], object]) -> None:
    """Edits each row and takes it back, since the real edits commit as they go."""
    if not (changes := form.changes()):
        raise ValidationError(_("Fill in what you want to change."))
    with long_work(form.game.pk) as work:
        for row in work.each(rows, _("Checking")):
            try:
                with suppress(_Undo, ObjectDoesNotExist), work.lock.savepoint():
                    edit(row, changes)
                    raise _Undo
            except ValidationError as error:
                names = {"name": row, "reason": " ".join(error.messages)}
                raise ValidationError(_("Nothing was changed. %(name)s: %(reason)s") % names) from error
