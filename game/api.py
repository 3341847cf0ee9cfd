from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from ninja import Swagger
from ninja.errors import Throttled

import game.pda.api
import game.pda.scanning
import game.push.api
import game.reset
from game.guards.nesting import ShallowParser
from game.guards.throttle import PlayerThrottle, slow_down
from game.openapi import DocumentedApi
from world.api.auth import GameMasterAuth, PlayerAuth
from world.api.errors import failure, handle_errors
from world.api.fixes import follow_fixes
from world.api.repeats import answer_posts_once
from world.api.rights import enforce_rights
from world.api.undoable import record_deletions
from world.engine import systems

GM_ROUTERS = [game.reset.gm_router, game.push.api.gm_router, *systems.parts("gm_routers")]
PLAYER_ROUTERS = [
    game.pda.api.router,
    game.pda.scanning.router,
    game.push.api.router,
    *systems.parts("player_routers"),
]

api = DocumentedApi(
    title="Zonekeeper",
    version="1",
    description="Routes under /api/admin/ take a GM's token, within its role; the others take a player's.",
    # Swagger would otherwise ask an outside host for a validation badge.
    docs=Swagger(settings={"validatorUrl": None, "persistAuthorization": False}),
    parser=ShallowParser(),
)
handle_errors(api)
api.add_exception_handler(Throttled, slow_down)
# First, and so innermost: a repeated request must not report its fix again.
follow_fixes(api)
# A fix is no transaction, and its snapshot comes from a shared copy that must see only commits.
# Reading a photo is slow, and changes nothing. A reset, an undo and a trail commit in batches.
answer_posts_once(
    api,
    outside_lock={
        "/api/location",
        "/api/sync",
        "/api/circles",
        "/api/scan",
        "/api/trail",
        "/api/admin/game/reset",
        "/api/admin/changes/*/undo",
    },
)
record_deletions(api)
enforce_rights(api)
player_throttle = PlayerThrottle()
for router in GM_ROUTERS:
    api.add_router("admin/", router, auth=GameMasterAuth())
for router in PLAYER_ROUTERS:
    api.add_router("", router, auth=PlayerAuth(), throttle=player_throttle)


@csrf_exempt
def unknown_route(request: HttpRequest) -> JsonResponse:
    return failure(404, "NOT_FOUND", _("There is no such route. See /api/docs."))
