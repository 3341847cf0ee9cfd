from typing import Any

from django import forms
from django.forms.widgets import Script

LEAFLET = forms.Media(js=["leaflet/leaflet.js"], css={"all": ["leaflet/leaflet.css", "world/field-map.css"]})


def module(path: str, *styles: str) -> forms.Media:
    script: Any = Script(path, type="module")
    return forms.Media(js=[script], css={"all": list(styles)})


def map_module(path: str, *styles: str) -> forms.Media:
    return LEAFLET + module(path, *styles)
