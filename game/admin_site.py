from typing import Any

from django.contrib import admin
from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import path
from django.utils.decorators import method_decorator
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.i18n import JavaScriptCatalog

from world.access.roles import BELONG, needs

# The site is made before models can be imported, so its own pages are named, not imported.
PAGES = [
    ("preview-place/", "world.admin.places.preview_place", "preview-place"),
    ("base-map/", "world.games.admin.base_map.base_map_page", "base-map"),
    ("dismiss-job/", "world.games.admin.jobs.dismiss_job", "dismiss-job"),
    ("new-game/", "game.first_game.views.new_game", "new-game"),
    ("add-to-game/", "game.console.options.add_to_game", "add-to-game"),
    ("advanced/", "game.console.options.advanced", "advanced"),
    ("import/", "game.files.views.import_page", "import"),
    ("import/progress/<str:ticket>", "game.files.views.import_progress", "import-progress"),
    ("export/<str:name>", "game.files.views.download", "export"),
    ("rehearsal/", "game.rehearsal.views.rehearsal_page", "rehearsal"),
]
CONSOLE_PAGES = [
    ("check-in/", "game.files.check_in.check_in_page", "check-in"),
    ("connection/", "game.https.connection.connection_page", "connection"),
    ("check-in/details/", "game.files.check_in.desk", "desk"),
    ("check-in/cards/", "game.files.check_in.cards", "cards"),
    ("check-in/cards/<uuid:player_id>/", "game.console.player_card.player_card", "player-card"),
    ("attempts/<uuid:player_id>/", "game.console.player_card.attempts", "attempts"),
    ("scores/", "game.console.scores.scoreboard", "scoreboard"),
    ("scores/projector/", "game.console.scores.projector", "projector"),
    ("scores/print/", "game.console.scores.results", "results"),
    ("scores.csv", "game.console.scores.scores_csv", "scores-csv"),
    ("history.csv", "game.console.history.history_csv", "history-csv"),
    ("afterwards/", "game.console.afterwards.afterwards", "afterwards"),
    ("backups/", "game.console.backups.backups_page", "backups"),
]


def _require_account(request: HttpRequest) -> None:
    """A crew card has no password."""
    if not request.user.is_authenticated:
        raise PermissionDenied


class GameMasterSite(admin.AdminSite):
    site_header = "Zonekeeper"
    site_title = "Zonekeeper"
    index_title = _("Set-up")
    site_url = None

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        view = import_string("world.surfaces.views.within_rights")(view)
        return super().admin_view(import_string("game.files.progress_board.with_progress")(view), cacheable)

    @method_decorator(never_cache)
    def login(self, request: HttpRequest, extra_context: Any = None) -> Any:
        # Sent here from a page, someone whose card has ended has no use for a password form.
        had_card = import_string("world.sessions.crew_sessions.SESSION_KEY") in request.session
        if had_card and request.method == "GET" and "next" in request.GET and not request.user.is_staff:
            return redirect("crew-join-by-code")
        response = super().login(request, extra_context)
        password = request.POST.get("password", "")
        if response.status_code == 302 and password and isinstance(request.user, get_user_model()):
            import_string("game.backups.keys.keep_key")(request.user, password)
        return response

    @needs(BELONG)
    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().logout(request, extra_context)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        _require_account(request)
        return super().password_change(request, extra_context)

    def password_change_done(self, request: HttpRequest, extra_context: Any = None) -> Any:
        _require_account(request)
        return super().password_change_done(request, extra_context)

    @needs(BELONG)
    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return import_string("game.console.views.console")(request)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        links = import_string("world.surfaces.pages.links")
        may = import_string("world.surfaces.views.Rights")(request)
        game = getattr(request, "game", None)
        return super().each_context(request) | {
            "may": may,
            "crew_bar": import_string("game.console.crew_bar.context")(request),
            "interrupted_jobs": import_string("world.games.admin.jobs.interrupted_jobs")(request),
            "progress_ticket": import_string("game.files.pending.new_ticket")(),
            "system_menu": links("menu", may.role, game),
            "system_reports": links("reports", may.role, game),
        }

    @needs(BELONG)
    def i18n_javascript(self, request: HttpRequest, extra_context: Any = None) -> Any:
        apps = [system.app.name for system in import_string("world.engine.systems.declared")()]
        return JavaScriptCatalog.as_view(packages=["django.contrib.admin", "world", *dict.fromkeys(apps)])(
            request
        )

    def get_urls(self) -> list[Any]:
        own = [
            path(route, self.admin_view(import_string(view)), name=name)
            for route, view, name in PAGES + CONSOLE_PAGES
        ]
        own.append(path("set-up/", self.admin_view(super().index), name="set-up"))
        own += import_string("world.surfaces.pages.admin_urls")(self.admin_view)
        return own + super().get_urls()

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """What the game uses, in the order of setting up: the game, then its systems."""
        order = ["world", *import_string("world.engine.systems.app_labels")()]
        apps = super().get_app_list(request, app_label)
        return sorted(
            apps if app_label else import_string("game.console.options.menu_of")(request, apps),
            key=lambda app: order.index(app["app_label"]) if app["app_label"] in order else len(order),
        )
