from collections.abc import Sequence
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, json_script
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from collectibles.actions import defining
from collectibles.markers import describe, plan_of, with_extent
from collectibles.models import Room
from world.admin.base import InGameAdmin
from world.admin.list_actions import list_action

Defined = TypeVar("Defined", bound=defining.Defined)


class DefinitionAdmin(InGameAdmin[Defined]):
    """What a config file owns is read-only until it is detached."""

    change_form_template = "collectibles/definition_change_form.html"
    change_list_template = "admin/importable_change_list.html"
    # The fields that a file decides.
    defined_fields: tuple[str, ...] = ()

    def get_readonly_fields(self, request: HttpRequest, obj: Defined | None = None) -> Any:
        return (*self.readonly_fields, *(self.defined_fields if obj and obj.source else ()))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        if "post" not in request.POST and (files := sorted({row.source for row in objs} - {""})):
            text = _("This came from %(files)s. Take it out there too, or the next import brings it back.")
            self.message_user(request, text % {"files": ", ".join(files)}, messages.WARNING)
        return super().get_deleted_objects(objs, request)

    def offers(self, action: str, row: Defined) -> bool:
        return action != "detach" or bool(row.source)

    @list_action(_("Detach from file"))
    def detach(self, request: HttpRequest, chosen: QuerySet[Defined]) -> None:
        results = self.each_row(request, chosen, lambda row: defining.detach(row=row))
        self.report(request, results, _("Detached, and now yours to edit: %d."), _("Not from a file: %d."))

    def remove_all(self, request: HttpRequest, rows: Sequence[Defined]) -> None:
        defining.delete_definitions(rows=rows)


def plan_panel(room: Room, /, **config: Any) -> SafeString:
    """A room's plan with all of its spawns, for `admin-plan.js` to draw."""
    spawns = room.collectibles.select_related("item").order_by("number")[:1000]
    config |= {
        "plan": plan_of(with_extent(Room.objects.filter(pk=room.pk)).get()),
        "spawns": [{**describe(spawn), "pk": spawn.pk, "available": spawn.available} for spawn in spawns],
    }
    return format_html('<div id="plan" class="admin-plan"></div>{}', json_script(config, "plan-config"))


class PlanWidget(forms.Widget):
    panel = ""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return format_html("{}", self.panel)
