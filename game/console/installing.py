"""What lets the crew add the console to a home screen. An iPhone gets pushes only from there."""

from django.http import HttpRequest, JsonResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from world.surfaces.manifest import web_manifest


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    return web_manifest(f"Zonekeeper {_('Console')}", _("Console"), reverse("admin:index"))
