from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _


class GameMasterSite(admin.AdminSite):
    site_header = "Zonekeeper"
    site_title = "Zonekeeper"
    index_title = _("Run your game")
    site_url = None

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The game's own sections first, in the order of the systems; accounts last."""
        order = [path.partition(".")[0] for path in settings.GAME_SYSTEMS] + ["world"]
        return sorted(
            super().get_app_list(request, app_label),
            key=lambda app: order.index(app["app_label"]) if app["app_label"] in order else len(order),
        )
