from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from world.rules.weights import WEIGHTS


class WeightsWidget(forms.Widget):
    rows: Iterable[Any] = ()

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> dict[str, str]:
        typed = {str(row.pk): data.get(f"{name}-{row.pk}", "").strip() for row in self.rows}
        return {key: text for key, text in typed.items() if text not in ("", "0")}

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        boxes = format_html_join(
            "",
            '<label><input type="number" min="0" name="{}-{}" value="{}"> {}</label>',
            ((name, row.pk, (value or {}).get(str(row.pk), ""), row) for row in self.rows),
        )
        return format_html('<div class="weights">{}</div>', boxes or _("There are none yet."))


class WeightsField(forms.Field):
    """A box beside each of the widget's `rows`; those left empty are not in the draw."""

    widget = WeightsWidget

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)

    def clean(self, value: Any) -> dict[str, int]:
        number = forms.IntegerField(min_value=WEIGHTS[0], max_value=WEIGHTS[1])
        return {key: number.clean(text) for key, text in value.items()}
