from django.utils.translation import gettext_lazy as _

from world.engine.systems import System

CREW = System(
    gm_routers=(".api.gm_router",),
    event_labels={
        "crew.added": _("Crew member added"),
        "crew.edited": _("Crew member edited"),
        "crew.reissued": _("New crew card issued"),
        "crew.removed": _("Crew member removed"),
        "crew.revoked": _("Crew member's access revoked"),
    },
)
