from typing import Any, TypeVar

from django import forms
from django.db import models
from django.http import HttpRequest

from world.admin.base import InGameAdmin
from world.admin.merging import seal, unseal

Row = TypeVar("Row", bound=models.Model)

OPENED_TABLE = "_opened_table"


class Table(forms.BaseInlineFormSet[Any, Any, Any]):
    """Rows that an action replaces as a whole, so that their ids do not outlast a save."""

    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(data, *args, **kwargs)
        self.stored = list(self.queryset.all()) if self.queryset is not None else []
        if self.is_bound:
            self._forget_replaced_rows()

    def _forget_replaced_rows(self) -> None:
        """Django would refuse them with an error on a hidden field."""
        data: Any = self.data
        ids = [key for key in data if key.startswith(f"{self.prefix}-") and key.endswith("-id")]
        if {data[key] for key in ids} - {"", *(str(row.pk) for row in self.stored)}:
            self.data = data = data.copy()
            for key in ids:
                data[key] = ""
            data[self.add_prefix("INITIAL_FORMS")] = "0"

    def kept_forms(self) -> list[Any]:
        """The good rows that are filled in, and not ticked for deleting."""
        filled = (row for row in self.forms if not row.errors and getattr(row, "cleaned_data", None))
        return [row for row in filled if not row.cleaned_data.get("DELETE")]

    def contents(self, rows: list[Any]) -> list[list[str]]:
        return [
            [field.value_to_string(row) for field in row._meta.fields if field not in (row._meta.pk, self.fk)]
            for row in rows
        ]


class WithTableAdmin(InGameAdmin[Row]):
    """A row with one inline table. `write` finds the table in `form.table`, so that one action saves both."""

    def get_formsets_with_inlines(self, request: HttpRequest, obj: Row | None = None) -> Any:
        for formset, inline in super().get_formsets_with_inlines(request, obj):
            is_table = issubclass(formset, Table)
            yield formset if is_table else type(formset.__name__, (Table, formset), {}), inline

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        for inline in context["inline_admin_formsets"]:
            table = inline.formset
            opened = request.POST.get(OPENED_TABLE) or seal(table.contents(table.stored))
            context["carried"] = {OPENED_TABLE: opened}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Row, form: Any, change: bool) -> None:
        """Waits for the table."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        (table,) = formsets
        # Without `commit` this only notes what changed, for the admin's own log.
        table.save(commit=False)
        form.table = [row.instance for row in table.kept_forms()]
        if change and table.contents(form.table) == unseal(request.POST.get(OPENED_TABLE)):
            form.table = table.stored
        super().save_model(request, form.instance, form, change)
