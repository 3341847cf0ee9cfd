"""Four teams, 50 anomalies and trade, on top of a big field."""

import asyncio
from itertools import count
from random import Random

from benchmarks.errands import Errands
from benchmarks.field import Field, somewhere
from tests.support.server import Player, fix_at

TEAMS, ANOMALIES, TRADERS = 4, 50, 10
# In degrees: about 40 m across.
ANOMALY_HEIGHT, ANOMALY_WIDTH = 0.00036, 0.00056
TRADES_A_SECOND = 1


def enrich(field: Field) -> None:
    gm, rng = field.gm, Random(3)
    teams = [gm.post("teams", {"name": f"Team {number}"})["id"] for number in range(TEAMS)]
    for number, player in enumerate(field.players):
        gm.call("PATCH", f"players/{player.id}", {"teamId": teams[number % TEAMS]})
    for number in range(ANOMALIES):
        south, west = somewhere(rng)
        north, east = south + ANOMALY_HEIGHT, west + ANOMALY_WIDTH
        ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        anomaly = {"kind": "anomaly", "name": f"Anomaly {number}", "dosePerMinute": 10}
        gm.post("hazards", anomaly | {"geometry": geometry, "visible": number % 2 == 0})


def open_shops(field: Field, errands: Errands) -> list[tuple[int, dict]]:
    """The last few players of the crowd each stand at a trader."""
    gm, shops = field.gm, []
    medkit = gm.post("artifact-types", {"name": "Medkit", "value": 5})["id"]
    for number in range(len(field.players) - TRADERS, len(field.players)):
        spot = dict(zip(("latitude", "longitude"), errands.crowd.phones[number].place, strict=True))
        trader = gm.post(
            "traders", {"name": f"Trader {number}", "stock": [{"itemId": medkit, "price": 1}], **spot}
        )
        gm.post(f"players/{field.players[number].id}/money", {"amount": 1000})
        shops.append((number, {"id": trader["id"], "itemId": medkit, **spot}))
    return shops


async def trade(errands: Errands, shops: list[tuple[int, dict]]) -> None:
    for turn in count():
        number, shop = shops[turn % len(shops)]
        errands.crowd.phones[number].walk_to((shop["latitude"], shop["longitude"]))
        errands.start(_buy, errands.players[number], shop)
        await asyncio.sleep(1 / TRADES_A_SECOND)


def _buy(player: Player, shop: dict) -> None:
    basket = {"sell": [], "buy": [{"itemId": shop["itemId"], "count": 1}]}
    player.post(f"traders/{shop['id']}/trade", basket | fix_at(shop))
