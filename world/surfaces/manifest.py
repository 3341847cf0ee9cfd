from django.http import JsonResponse
from django.templatetags.static import static


def web_manifest(name: str, short_name: str, start_url: str, **more: str) -> JsonResponse:
    """What lets a page be added to a phone's home screen."""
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
        "name": name,
        "short_name": short_name,
        "start_url": start_url,
        # The pages for signing in must stay inside the installed app, which has cookies of its own.
        "scope": "/",
        "display": "standalone",
        "background_color": "#000000",
        "theme_color": "#000000",
        "icons": icons,
        **more,
    }
    return JsonResponse(content, content_type="application/manifest+json")
