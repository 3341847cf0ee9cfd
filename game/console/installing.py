"""What lets the crew add the console to a home screen. An iPhone gets pushes only from there."""

from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {
            "src": static(f"pda/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    content = {
        "name": f"Zonekeeper {_('Console')}",
        "short_name": _("Console"),
        "start_url": reverse("admin:index"),
        # Both ways of signing in must stay inside the installed app, which has cookies of its own.
        "scope": "/",
        "display": "standalone",
        "background_color": "#000000",
        "theme_color": "#000000",
        "icons": icons,
    }
    return JsonResponse(content, content_type="application/manifest+json")
