from typing import Any, TypeVar

from django.db import models
from django.http import HttpRequest

from world.admin.base import InGameAdmin

Row = TypeVar("Row", bound=models.Model)


class WithTableAdmin(InGameAdmin[Row]):
    """A row with one inline table. `write` finds the table in `form.table`, so that one action saves both."""

    def save_model(self, request: HttpRequest, obj: Row, form: Any, change: bool) -> None:
        """Waits for the table."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        (table,) = formsets
        # Without `commit` this only notes what changed, for the admin's own log.
        table.save(commit=False)
        form.table = [
            row.instance for row in table if row.cleaned_data and not row.cleaned_data.get("DELETE")
        ]
        super().save_model(request, form.instance, form, change)
