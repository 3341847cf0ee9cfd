from typing import Any

from django import forms
from django.contrib import admin
from django.forms.widgets import Script
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import translation
from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _

from game.console.checklist import checklist
from world.access.roles import LOOK, OWN, OWNER
from world.admin.media import LEAFLET
from world.api.auth import role_of
from world.engine import systems
from world.models.purposes import SetUp, purpose_of
from world.sessions.current_game import current_game
from world.sessions.known_roles import role_choices
from world.surfaces.console import Layer, layers
from world.surfaces.options import hidden_tables, in_use
from world.surfaces.pages import open_to
from world.surfaces.views import not_allowed, show


def console(request: HttpRequest) -> HttpResponse:
    """The admin's front page. Someone with no game to watch gets the plain list of sections."""
    role = role_of(request.user) if getattr(request, "game", None) else None
    if role is None:
        if request.user.has_perm("world.add_game") and not getattr(request, "games", None):
            return redirect("admin:new-game")
        return admin.AdminSite.index(admin.site, request)
    if not role.may(LOOK):
        return not_allowed(request, role) if role.home == OWNER.home else redirect(role.home)
    game, parts = current_game(request), systems.parts("console")
    steps = checklist(game) if role.may(OWN) else None
    if "checklist" in request.GET:
        return TemplateResponse(request, "console/checklist.html", {"checklist": steps})
    hidden = hidden_tables(game)
    used = (
        layer
        for layer in layers()
        if isinstance(purpose_of(layer.model), SetUp) and layer.model not in hidden
    )
    nouns = [_("player"), *(str(layer.noun or layer.model._meta.verbose_name) for layer in used)]
    return show(
        request,
        "console/console.html",
        _("Console"),
        role_labels={name: str(label) for name, label in role_choices()},
        shortcuts=open_to(role, (link for part in parts for link in part.shortcuts if link.is_for(game))),
        page_data=[
            ("options", sorted(in_use(game))),
            *(entry for part in parts for entry in part.page_data(game).items()),
        ],
        kinds={layer.kind: _describe(layer) for layer in layers()},
        event_labels=_event_labels(),
        findable=get_text_list(nouns, _("or")),
        checklist=steps,
        media=_media(),
    )


def _event_labels() -> dict[str, str]:
    """All consoles of a game share one feed, in English, so each page translates it for itself."""
    labels = systems.labels("event_labels").values()
    with translation.override("en"):
        english = [str(label) for label in labels]
    return dict(zip(english, map(str, labels), strict=True))


def _describe(layer: Layer) -> dict[str, Any]:
    """Enough for a plain layer and card."""
    meta = layer.model._meta
    states = next((field.flatchoices for field in meta.fields if field.name == "state"), [])
    page = f"admin:{meta.app_label}_{meta.model_name}_changelist"
    return {
        "label": capfirst(meta.verbose_name_plural),
        "noun": capfirst(meta.verbose_name),
        "stateLabels": dict(states),
        "adminUrl": reverse(page) if admin.site.is_registered(layer.model) else None,
    }


def _media() -> forms.Media:
    parts = systems.parts("console")
    # Modules run in this order, so the systems have registered by the time that the app starts.
    names = [*(name for part in parts for name in part.scripts), "console/app.js"]
    scripts: list[Any] = [Script(name, type="module") for name in names]
    styles = ["console/console.css", *(name for part in parts for name in part.styles)]
    return LEAFLET + forms.Media(js=scripts, css={"all": styles})
