from django.utils.translation import gettext_lazy as _

from world.engine.systems import System

PLAYERS = System(
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    event_labels={
        "player.created": _("Player added"),
        "player.deleted": _("Player deleted"),
        "player.details_changed": _("Player's details changed"),
        "player.reissued": _("New join link issued"),
        "player.medic_changed": _("A player became a medic, or is one no longer"),
        "player.renamed": _("Player renamed"),
        "player.revoked": _("Player's access revoked"),
    },
)
