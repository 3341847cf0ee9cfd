from typing_extensions import TypedDict

from trackers import actions
from world.engine.panels import Fields
from world.engine.systems import System
from world.players.signals import access_ended


class TrackerFields(TypedDict):
    trackerApps: bool


TRACKERS = System(
    receivers=(access_ended.calls(actions.forget),),
    ticks={".tasks.judge_quiet_apps": 2},
    game_fields=Fields(TrackerFields, lambda game: {"trackerApps": game.tracker_apps}),
    player_routers=(".api.player_router",),
    pages=".surfaces.PAGES",
    pda=".surfaces.PDA",
)
