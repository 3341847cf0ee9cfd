from tests.support.api import fix_at, ok
from tests.support.factories import HERE
from world.actions.editing import current
from world.actions.inventory import put_in_bag, require_free_slot
from world.actions.money import book
from world.engine.lock import locked


def open_trader(gm_api, *stock, name="Sidorovich", at=HERE, **fields):
    return ok(gm_api.post("traders", name=name, stock=list(stock), **at._asdict(), **fields))


def line(item, price, **fields):
    return {"itemId": str(item.pk), "price": price, **fields}


def offers(player_api, trader):
    return ok(player_api.get(f"traders/{trader['id']}"))


def trade(player_api, trader, *, sell=(), buy=None, at=HERE, accuracy=5, **fields):
    """`sell` are bag entries, and `buy` counts by item."""
    basket = {
        "sell": [str(entry.pk) for entry in sell],
        "buy": [{"itemId": str(item.pk), "count": count} for item, count in (buy or {}).items()],
    }
    return player_api.post(f"traders/{trader['id']}/trade", **basket, **fix_at(at, accuracy), **fields)


def carry(player, item):
    with locked(player.game_id) as lock:
        entry = put_in_bag(lock, player, item, require_free_slot(lock, player))
        lock.emit("bag.given", item, player=player, entry=entry.pk)
    return entry


def pay(player, amount):
    with locked(player.game_id) as lock:
        book(lock, current(lock, player), amount, "gm")
