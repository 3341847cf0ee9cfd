"""What deleting rows would take along. Django would load and list every row of their history."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.contrib.admin import actions
from django.contrib.admin.utils import NestedObjects, model_ngettext
from django.db import models, router
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from world.admin import uses
from world.models.purposes import Play, Secret, purpose_of


class _CountsHistory(NestedObjects):
    def __init__(self, using: str) -> None:
        super().__init__(using=using)
        self.history: Counter[Any] = Counter()

    def related_objects(self, related_model: Any, related_fields: Any, objs: Any) -> Any:
        rows = super().related_objects(related_model, related_fields, objs)
        cascades = all(key.remote_field.on_delete is models.CASCADE for key in related_fields)
        if cascades and isinstance(purpose_of(related_model), Play | Secret):
            self.history[related_model] += rows.count()
            return rows.none()
        return rows


def consequences(site: admin.AdminSite, request: HttpRequest, rows: Sequence[models.Model]) -> Any:
    """As `get_deleted_objects` gives them, for rows that nothing holds on to."""
    found = _CountsHistory(router.db_for_write(type(rows[0])))
    found.collect(rows)
    history = +found.history
    going: dict[Any, Any] = {**dict.fromkeys(history, (None,)), **found.model_objs}
    lacking = {
        model._meta.verbose_name
        for model, its_rows in going.items()
        if site.is_registered(model)
        and not all(site.get_model_admin(model).has_delete_permission(request, row) for row in its_rows)
    }
    counts = Counter[Any]({model: len(its_rows) for model, its_rows in found.model_objs.items()}) + history
    summary = {model._meta.verbose_name_plural: count for model, count in counts.items()}
    return uses.named(site, rows), summary, lacking, []


def delete_selected(page: Any, request: HttpRequest, chosen: models.QuerySet[Any]) -> HttpResponse | None:
    """Django asks. Its own answer would log all the rows in one transaction, and count those that stayed."""
    # What the list reads to show a row is most of the time here.
    chosen = chosen.select_related(None).prefetch_related(None)
    if not request.POST.get("post") or any(page.get_deleted_objects(chosen, request)[2:]):
        return actions.delete_selected(page, request, chosen)
    if count := page.delete_rows(request, chosen):
        names = {"count": count, "items": model_ngettext(page.opts, count)}
        page.message_user(request, _("Successfully deleted %(count)d %(items)s.") % names, "success")
    return None


delete_selected.locks_by_itself = True  # type: ignore[attr-defined]
