from collectibles.actions import defining
from collectibles.models import Collectible, CollectibleItem, EvolutionRule, Room
from world.items.actions import save_item


def make_item(game, number):
    found = CollectibleItem.objects.filter(game=game, number=number).first()
    return found or save_item(item=CollectibleItem(game=game), number=number, name=f"Thing {number}")


def make_room(game, number=1, **values):
    found = Room.objects.filter(game=game, number=number).first()
    return found or defining.save_room(room=Room(game=game), number=number, **values)


def make_collectible(game, room=1, item=20, **values):
    values = {
        "room": make_room(game, room),
        "original_item": make_item(game, item),
        "x": 10,
        "y": 20,
        **values,
    }
    return defining.save_collectible(spawn=Collectible(game=game), **values)


def make_rule(game, item, becomes, minutes, variance=0):
    items = {"item": make_item(game, item), "becomes": make_item(game, becomes)}
    return defining.save_rule(rule=EvolutionRule(game=game), minutes=minutes, variance=variance, **items)


def take(player_api, room=1, number=1):
    return player_api.post(f"rooms/{room}/collectibles/{number}/take")
