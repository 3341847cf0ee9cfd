"""Makes things through the product's own actions, so that they have their events and deadlines."""

from artifacts.actions import extraction, placing
from artifacts.models import Artifact, ArtifactType
from world.actions import inventory
from world.engine.lock import locked
from world.games.actions import games
from world.geo.fixes import Fix
from world.geo.geometry import Place, travel
from world.items import actions as items
from world.players import actions as players
from world.quests.actions import quests
from world.quests.models import Quest
from world.quests.queries.objectives import Goal

HERE = Place(50.12345678, 30.45678912)


def north(meters, of=HERE):
    return travel(of, 0, meters)


def make_game(slug="zone", **settings):
    return games.create_game(slug=slug, **{"time_zone": "UTC", **settings})


def make_player(game, name="Strelok"):
    return players.create_player(game=game, name=name)


def make_type(game, name="Moonlight", **values):
    """The game's type of that name, made if it is new."""
    found = ArtifactType.objects.filter(game=game, name=name).first()
    return found or items.save_item(item=ArtifactType(game=game), name=name, **values)


def make_artifact(game, place=HERE, type_name="Moonlight", **values):
    return placing.spawn_artifact(game=game, place=place, type=make_type(game, type_name), **values)


def make_quest(game, needs=None, title="Collect", **values):
    """`needs` maps names of types to counts."""
    goals = [Goal(make_type(game, name), count) for name, count in (needs or {"Moonlight": 3}).items()]
    return quests.save_quest(quest=Quest(game=game), goals=goals, title=title, **values)


def give(player, type_name="Bolt"):
    with locked(player.game_id) as lock:
        slot = inventory.require_free_slot(lock, player)
        entry = inventory.put_in_bag(lock, player, make_type(lock.game, type_name), slot)
        lock.emit("bag.given", entry.item, player=player, entry=entry.pk)
    return entry


def pick_up(player, artifact, clock=None):
    """A whole hold, on the spot. Without a clock, the game's hold must be 0 s."""
    artifact = Artifact.objects.get(pk=artifact.pk)
    request = {"player": player, "marker_id": artifact.marker_id, "fix": Fix(*artifact.place, accuracy=5)}
    left = extraction.start_extraction(**request)
    if clock:
        clock.shift(seconds=left.total_seconds())
    return extraction.complete_extraction(**request)


def history(game, prefix=""):
    events = game.events.filter(kind__startswith=prefix).order_by("number")
    return list(events.values_list("kind", flat=True))
