from django.contrib import admin
from django.urls import include, path, re_path

from game import views
from game.api import api, unknown_route
from game.console import installing, joining
from game.pda import offline
from game.pda import views as pda_views
from world.surfaces.pages import public_pages

urlpatterns = [
    path("", views.home),
    path("healthz", views.healthz),
    path("uploads/<int:game_id>/<str:name>", views.upload),
    path("maps/<int:game_id>/<path:name>", views.map_tiles),
    path("join/<str:token>/", pda_views.join, name="join"),
    path("join/", pda_views.join_by_code, name="join-by-code"),
    path("crew/manifest.webmanifest", installing.manifest, name="crew-manifest"),
    path("crew/<str:token>/", joining.join, name="crew-join"),
    path("crew/", joining.join_by_code, name="crew-join-by-code"),
    path("pda/", pda_views.pda, name="pda"),
    path("pda/code/<str:version>/<path:name>", offline.code, name="pda-code"),
    path("pda/worker.js", offline.service_worker),
    path("pda/manifest.webmanifest", offline.manifest, name="pda-manifest"),
    path("pda/messages.js", offline.messages, name="pda-messages"),
    *(path(page.route, page.view, name=page.name) for page in public_pages()),
    path("", include("game.https.urls")),
    path("admin/", admin.site.urls),
    path("api/", api.urls),
    re_path("^api/", unknown_route),
]
