from django.utils.translation import gettext_lazy as _

from world.engine.systems import System
from world.games.signals import settings_changed
from world.items import actions, audit

ITEMS = System(
    receivers=(settings_changed.calls(actions.follow_bag_size),),
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    invariants=(audit.every_item_in_one_bag, audit.slots),
    event_labels={
        "bag.discarded": _("Item thrown away"),
        "bag.granted": _("Item given to a player"),
        "bag.passed_on": _("Item passed on"),
        "bag.received": _("Item received"),
        "bag.rewarded": _("Quest reward received"),
        "bag.taken_away": _("Item taken from a player"),
        "item.created": _("Item added"),
        "item.deleted": _("Item deleted"),
        "item.edited": _("Item edited"),
    },
)
