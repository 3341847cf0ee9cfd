from django.utils.translation import gettext_lazy as _

from world.engine.systems import System

INVITATIONS = System(
    gm_routers=(".api.gm_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    event_labels={
        "invitation.created": _("Invitation made"),
        "invitation.withdrawn": _("Invitation withdrawn"),
        "join_request.approved": _("Player let in"),
        "join_request.declined": _("Player turned away"),
        "join_request.made": _("Someone asks to join"),
    },
)
