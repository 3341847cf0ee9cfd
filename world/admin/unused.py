"""A game is not asked about what it does not use."""

from typing import Any

from django.contrib.admin.helpers import AdminForm

from world.models import Game, Phase, Team
from world.surfaces.options import hidden_fields


def unused_fields(game: Game | None) -> set[str]:
    unused = set() if Team.objects.filter(game=game).exists() else {"team", "team_ids", "leader"}
    if not (game and game.medics_only):
        unused.add("medic")
    return unused if Phase.objects.filter(game=game).exists() else unused | {"phase"}


def without_unused(fieldsets: Any, game: Game | None) -> list[Any]:
    unused = unused_fields(game)
    kept = [
        (title, {**options, "fields": [name for name in options["fields"] if name not in unused]})
        for title, options in fieldsets
    ]
    return [(title, options) for title, options in kept if options["fields"]]


def hide_left_out(page: AdminForm, game: Game) -> None:
    """The fields of options that are off stay in the form, out of sight, unless they hold something."""
    form: Any = page.form
    columns = {column.name: column for column in form.instance._meta.fields}
    hidden = [
        name
        for name in sorted(hidden_fields(game) & form.fields.keys() & columns.keys())
        if name not in form.errors
        and columns[name].value_from_object(form.instance) == columns[name].get_default()
    ]
    shown = [
        (title, {**options, "fields": [name for name in options["fields"] if name not in hidden]})
        for title, options in page.fieldsets
    ]
    out_of_sight: list[Any] = [(None, {"fields": hidden, "classes": ("hidden",)})] if hidden else []
    page.fieldsets = [*(one for one in shown if one[1]["fields"]), *out_of_sight]
