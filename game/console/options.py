"""The menu of what a game uses, and the two pages that lead to all the rest."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from world.admin.base import ReadOnlyAdmin, actor
from world.engine.lock import locked
from world.games.actions.games import update_game
from world.models import Game
from world.surfaces import options
from world.surfaces.options import Option
from world.surfaces.pages import links
from world.surfaces.views import game_page, show

ACCOUNTS = "auth"


def menu_of(request: Any, apps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Django's list of apps and their pages, less what is off or advanced."""
    if not getattr(request, "game", None):
        return apps
    hidden, advanced_urls = options.hidden_tables(request.game), {link.url for link in links("advanced")}
    for app in apps:
        app["models"] = [
            page
            for page in app["models"]
            if page["model"] not in hidden and page["admin_url"] not in advanced_urls
        ]
        for page in app["models"]:
            if page["model"] is Game and page["add_url"]:
                page["add_url"] = reverse("admin:new-game")
    return [app for app in apps if app["models"] and app["app_label"] != ACCOUNTS]


def first_page(option: Option, game: Game) -> str:
    """Where a GM sets it up."""
    if not option.tables or isinstance(admin.site.get_model_admin(option.tables[0]), ReadOnlyAdmin):
        return reverse("admin:world_game_change", args=[game.pk])
    meta = option.tables[0]._meta
    return reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist")


def _switch(request: HttpRequest, game: Game, option: Option, *, is_on: bool) -> None:
    with locked(game.pk, by=actor(request)) as lock:
        others = [key for key in lock.game.options if key != option.key]
        is_new = is_on and option.key not in options.with_data(lock.game)
        settings = option.settings if is_new else {}
        update_game(game=game, options=[*others, option.key] if is_on else others, **settings)


@game_page
def add_to_game(request: HttpRequest, game: Game) -> HttpResponse:
    offered = {option.key: option for option in options.all_options()}
    if option := offered.get(request.POST.get("add", "")):
        _switch(request, game, option, is_on=True)
        messages.success(request, _("Added to this game: %(part)s.") % {"part": option.label})
        return redirect(first_page(option, game))
    if option := offered.get(request.POST.get("hide", "")):
        _switch(request, game, option, is_on=False)
        return redirect("admin:add-to-game")
    used, data = options.in_use(game), options.with_data(game)
    brought = {key for one in offered.values() if one.key in used for key in one.brings}
    on = [
        (option, first_page(option, game), option.key not in data | brought)
        for option in offered.values()
        if option.key in used
    ]
    return show(request, "console/options.html", _("Add to this game"), off=options.left_out(game), on=on)


@game_page
def advanced(request: HttpRequest, game: Game) -> HttpResponse:
    accounts = (page for app in admin.site.get_app_list(request, ACCOUNTS) for page in app["models"])
    pages = [(link.label, link.url) for link in links("advanced", game=game)]
    if request.user.is_superuser:
        pages.append((_("Backups"), reverse("admin:backups")))
    return show(
        request,
        "console/advanced.html",
        _("Advanced"),
        pages=[*pages, *((page["name"], page["admin_url"]) for page in accounts)],
    )
