"""Names what uses a row, by the pages on which a GM can change that."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.apps import apps
from django.contrib.admin import AdminSite
from django.db import models, router
from django.db.models.deletion import (
    Collector,
    ProtectedError,
    RestrictedError,
    get_candidate_relations_to_delete,
)
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.engine.flaws import ask_dependents
from world.engine.row_images import among, is_set_up
from world.models import Game

MOST_NAMED, MOST_TOLD = 100, 10


def holders(rows: Sequence[models.Model]) -> Iterable[models.Model]:
    """What must let go of these rows before they can be deleted."""
    try:
        Collector(router.db_for_write(type(rows[0]))).collect(rows)
    except RestrictedError as error:
        return error.restricted_objects
    except ProtectedError as error:
        return error.protected_objects
    return ()


def drawing_from(rows: Sequence[models.Model], game: Game) -> list[models.Model]:
    """What gives these rows a weight, as a pool does its types."""
    keys = {str(row.pk) for row in rows}
    found: list[models.Model] = []
    for model in apps.get_models():
        weighted = getattr(getattr(model, "purpose", None), "weights", None) or {}
        for field, target in weighted.items():
            if isinstance(rows[0], apps.get_model(target)) and hasattr(model, "game_id"):
                users = model._default_manager.filter(game=game).exclude(**{field: {}})
                found += [user for user in users if keys & getattr(user, field).keys()]
    return found


def dependents_of(rows: Sequence[models.Model], game: Game) -> list[str]:
    """In sentences: what would be the worse for deleting these rows, though it does not forbid it."""
    going: dict[Any, set[Any]] = defaultdict(set)
    waiting: list[tuple[Any, set[Any]]] = [(rows[0]._meta.concrete_model, {row.pk for row in rows})]
    for model, keys in waiting:
        going[model] |= keys
        for relation in get_candidate_relations_to_delete(model._meta):
            link: Any = relation.remote_field
            if is_set_up(link.model) and link.remote_field.on_delete is models.CASCADE:
                parts = among(link.model, keys, link.attname)
                own = {key for some in parts for key in some.values_list("pk", flat=True)}
                if new := own - going[link.model]:
                    waiting.append((link.model, new))
    found = list(dict.fromkeys(text for answer in ask_dependents.send(game, going) for text in answer))
    return found[:MOST_TOLD] + [_("Others, not listed: %d.") % len(found[MOST_TOLD:])] * (
        len(found) > MOST_TOLD
    )


def named(site: AdminSite, users: Iterable[models.Model]) -> list[str]:
    """A line of HTML for each."""
    owners = list(dict.fromkeys(_owner(site, user) for user in users))
    lines = sorted(_line(site, owner) for owner in owners[:MOST_NAMED])
    if rest := len(owners[MOST_NAMED:]):
        return [*lines, _("Others, not listed: %d.") % rest]
    return lines


def _owner(site: AdminSite, row: models.Model) -> models.Model:
    """An objective has no page, but its quest has."""
    if not site.is_registered(type(row)):
        for field in row._meta.fields:
            link: Any = field.remote_field
            belongs = link and link.on_delete is models.CASCADE and link.model is not Game
            parent = belongs and getattr(row, field.name)
            if parent and site.is_registered(type(owner := _owner(site, parent))):
                return owner
    return row


def _line(site: AdminSite, row: models.Model) -> str:
    kind = capfirst(row._meta.verbose_name)
    if not site.is_registered(type(row)):
        return format_html("{}: {}", kind, row)
    page = reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
    note = getattr(row, "name", "")
    return format_html('{}: <a href="{}">{}</a> {}', kind, page, row, "" if note in str(row) else note)
