"""A form writes only what its GM changed.

It carries what it showed when it was opened. Whatever comes back untouched is replaced with what the
form would show now, so the rest of the form's code never sees a stale value.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict

from world.admin.weights import WeightsWidget

OPENED = "_opened"
# By field: a text, a tick, a list of choices or a table of weights.
Shown = dict[str, Any]


def seal(value: Any) -> str:
    return signing.Signer(salt=__name__).sign_object(value, compress=True)


def unseal(text: str | None) -> Any:
    """None for anything that `seal` did not write."""
    try:
        return signing.Signer(salt=__name__).unsign_object(text or "")
    except signing.BadSignature:
        return None


def shown_by(form: forms.BaseForm) -> Shown:
    """What a browser would send back for each untouched field."""
    shown: Shown = {}
    for name, field in form.fields.items():
        widget = field.widget
        if field.disabled or isinstance(field, forms.FileField):
            continue
        value = field.prepare_value(form[name].initial)
        if isinstance(widget, WeightsWidget):
            offered = {str(row.pk) for row in widget.rows}
            shown[name] = {key: str(weight) for key, weight in (value or {}).items() if key in offered}
        elif isinstance(widget, forms.CheckboxInput):
            shown[name] = bool(value)
        elif isinstance(widget, forms.widgets.ChoiceWidget):
            chosen = list(widget.format_value(value) or ())
            shown[name] = sorted(chosen) if widget.allow_multiple_selected else "".join(chosen)
        elif isinstance(widget, forms.widgets.Input | forms.Textarea):
            shown[name] = _plain(widget.format_value(value))
    return shown


def merged(form: Any, opened: Shown, now: Shown, together: Iterable[Iterable[str]]) -> QueryDict:
    """The form's data, with the changes that others made since it was opened."""
    data: QueryDict = form.data.copy()
    sent = {
        name: _plain(form.fields[name].widget.value_from_datadict(data, {}, name))
        for name in now.keys() & opened.keys()
    }
    touched = {name for name in sent if sent[name] != opened[name]}
    touched |= {name for group in together if touched.intersection(group) for name in group}
    for name, mine in sent.items():
        before, theirs = opened[name], now[name]
        if before == theirs:
            continue
        if isinstance(theirs, list):
            data.setlist(name, sorted({*theirs} - ({*before} - {*mine}) | ({*mine} - {*before})))
        elif isinstance(theirs, Mapping):
            for key in {*before, *theirs}:
                if mine.get(key) == before.get(key):
                    data[f"{name}-{key}"] = theirs.get(key, "")
        elif name not in touched:
            data[name] = ("on" if theirs else "") if isinstance(theirs, bool) else theirs
    return data


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return sorted(value)
    if isinstance(value, bool | Mapping):
        return value
    return "" if value is None else str(value).replace("\r\n", "\n").strip()
