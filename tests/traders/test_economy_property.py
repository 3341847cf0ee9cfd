"""Everything that moves an item or money, mixed, against a model of the bags, the balances and the shelf."""

from collections import Counter
from dataclasses import dataclass, field

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from game.audit import audit
from tests.support.api import GmApi, PlayerApi, fix_at, ok, refusal
from tests.support.crew import Crew
from tests.support.factories import HERE, make_game, make_player, make_type
from tests.support.machines import GameMachine
from traders.models import Stock
from world.lives.models import Life
from world.models import BagEntry, Player
from world.sessions.player_badges import badge_path

pytestmark = pytest.mark.slow

SLOTS, START, PRICE, SHELF = 3, 60, 25, 2
# Half of a value, rounded down.
PAID = {"Moonlight": 15, "Medkit": 5}
WHO, SOME = st.integers(0, 2), st.integers(0, 2)


@dataclass
class Stalker:
    api: PlayerApi
    money: int = START
    # Names by the ids of entries, and the ids of those that they found.
    bag: dict = field(default_factory=dict)
    finds: set = field(default_factory=set)
    alive: bool = True
    loot_code: str | None = None

    def entries(self):
        return {str(one.pk): one for one in BagEntry.objects.filter(player=self.api.player).order_by("slot")}

    def gain(self, names, *, found=False):
        """The server chooses the ids."""
        new = [one for one in self.entries() if one not in self.bag]
        self.bag.update(zip(new, names, strict=True))
        self.finds.update(new if found else ())

    def lose(self, ids):
        self.finds.difference_update(ids)
        return {one: self.bag.pop(one) for one in ids}

    def pass_to(self, taker, ids, money):
        taker.bag |= self.lose(ids)
        self.money, taker.money = self.money - money, taker.money + money


class Economy(GameMachine):
    happened = Counter()

    @initialize()
    def set_up(self):
        rules = {"inventory_slots": SLOTS, "starting_money": START, "hold_seconds": 0, "hit_button": True}
        self.game = make_game(**rules)
        self.gm, self.crew = GmApi(self.game), Crew(self.game, "trader")
        make_type(self.game, "Moonlight", value=31)
        self.medkit = str(make_type(self.game, "Medkit", value=10, heals=30).pk)
        stock = [{"itemId": self.medkit, "price": PRICE, "count": SHELF}]
        self.trader = ok(self.gm.post("traders", name="S", buyPercent=50, stock=stock, **HERE._asdict()))[
            "id"
        ]
        self.all = [Stalker(PlayerApi(make_player(self.game, name))) for name in "ABC"]
        self.left, self.gifts = SHELF, {}
        for who in range(3):
            self.pick_up(who)

    def teardown(self):
        try:
            assert not hasattr(self, "game") or audit(self.game.pk) == []
        finally:
            super().teardown()

    def goes(self, what, answer, **obstacles):
        """It must be refused for one of the reasons that hold, and go through if none does."""
        if reasons := {code for code, holds in obstacles.items() if holds}:
            assert refusal(answer) in reasons
            return False
        ok(answer)
        self.happened[what] += 1
        return True

    @rule(who=WHO)
    def pick_up(self, who):
        one, artifact = self.all[who], self.gm.spawn()
        if self.goes(
            "pickup", one.api.start(artifact), DEAD=not one.alive, INVENTORY_FULL=len(one.bag) >= SLOTS
        ):
            ok(one.api.complete(artifact))
            one.gain(["Moonlight"], found=True)

    @rule(
        who=WHO,
        sells=SOME,
        buys=SOME,
        way=st.sampled_from(["shop", "card", "badge"]),
        off=st.integers(-30, 30),
    )
    def trade(self, who, sells, buys, way, off):
        one = self.all[who]
        sold = list(one.bag)[:sells]
        buys = buys or int(not sold)
        total = PRICE * buys - sum(PAID[one.bag[entry]] for entry in sold) - (0 if way == "shop" else off)
        basket = {"sell": sold, "buy": [{"itemId": self.medkit, "count": buys}] if buys else []}
        if way == "shop":
            answer = one.api.post(f"traders/{self.trader}/trade", **basket, **fix_at(HERE))
        else:
            text = one.api.player.join_code if way == "card" else badge_path(one.api.player)
            ticket = ok(self.crew.post("counter/scan", traderId=self.trader, text=text))["ticket"]
            answer = self.crew.post("counter/deals", ticket=ticket, total=total, **basket)
            if way == "badge" and answer.status_code == 200:
                answer = one.api.post(f"deals/{answer.json()['id']}/confirm")
        if self.goes(
            way,
            answer,
            DEAD=not one.alive,
            NOT_AVAILABLE=buys > self.left,
            NOT_ENOUGH_MONEY=total > one.money,
            INVENTORY_FULL=len(one.bag) - len(sold) + buys > SLOTS,
        ):
            one.lose(sold)
            one.gain(["Medkit"] * buys)
            one.money, self.left = one.money - total, self.left - buys

    @rule()
    def restock(self):
        ok(self.gm.post(f"traders/{self.trader}/restock"))
        self.left = SHELF

    @rule(who=WHO, count=SOME, money=st.integers(1, 70))
    def show_a_gift(self, who, count, money):
        one = self.all[who]
        ids = list(one.bag)[:count]
        answer = one.api.post("handovers", entryIds=ids, money=money)
        if self.goes("gift", answer, DEAD=not one.alive, NOT_ENOUGH_MONEY=money > one.money):
            self.gifts[who] = answer.json()["code"], ids, money

    @rule(index=WHO, step=st.integers(1, 2))
    def accept_a_gift(self, index, step):
        if not self.gifts:
            return
        who = sorted(self.gifts)[index % len(self.gifts)]
        giver, taker, (code, ids, money) = self.all[who], self.all[(who + step) % 3], self.gifts.pop(who)
        answer = taker.api.post("handovers/accept", code=code)
        is_short = money > giver.money
        if self.goes(
            "hand-over",
            answer,
            DEAD=not taker.alive,
            NOT_AVAILABLE=is_short or not giver.bag.keys() >= set(ids),
            NOT_ENOUGH_MONEY=is_short,
            INVENTORY_FULL=len(taker.bag) + len(ids) > SLOTS,
        ):
            giver.pass_to(taker, ids, money)

    @rule(who=WHO)
    def die_or_return(self, who):
        one = self.all[who]
        ok(one.api.post("life/die") if one.alive else self.gm.post(f"players/{one.api.player.pk}/revive"))
        one.alive, one.loot_code = not one.alive, one.api.me()["player"]["lootCode"]
        self.gifts.pop(who, None)

    @rule(who=WHO, step=st.integers(1, 2))
    def loot_twice(self, who, step):
        dead, looter = self.all[who], self.all[(who + step) % 3]
        if dead.alive:
            self.die_or_return(who)
        if not dead.loot_code:
            return
        answer = looter.api.post("life/loot", code=dead.loot_code)
        has_no_room = bool(dead.bag) and len(looter.bag) >= SLOTS
        if self.goes("looting", answer, DEAD=not looter.alive, INVENTORY_FULL=has_no_room):
            taken = dead.bag.keys() & looter.entries().keys()
            assert len(taken) == min(1, len(dead.bag))
            dead.pass_to(looter, taken, dead.money // 10)
            self.all[(who - step) % 3].api.post("life/loot", code=dead.loot_code)
            dead.loot_code = None
        if step == 1:
            self.die_or_return(who)

    @rule(who=WHO, verb=st.sampled_from(["use", "discard"]))
    def part_with(self, who, verb):
        one = self.all[who]
        for key, entry in one.entries().items():
            if verb == "discard" or one.bag[key] == "Medkit":
                if one.alive:
                    Life.objects.update_or_create(game=self.game, player=entry.player, defaults={"dose": 50})
                if self.goes(verb, one.api.post(f"inventory/{entry.slot}/{verb}"), DEAD=not one.alive):
                    one.lose([key])
                return

    @invariant()
    def the_server_agrees_with_the_model(self):
        held = BagEntry.objects.values_list("pk", "player", "item__name", "found")
        assert {(str(key), *rest) for key, *rest in held} == {
            (key, one.api.player.pk, name, key in one.finds)
            for one in self.all
            for key, name in one.bag.items()
        }
        assert list(Player.objects.order_by("name").values_list("money", flat=True)) == [
            one.money for one in self.all
        ]
        assert Stock.objects.get().left == self.left


def test_no_item_and_no_money_comes_from_nowhere_or_is_lost(db, clock):
    Economy.run(clock, examples=10, steps=30)
    assert set(Economy.happened) >= {"shop", "card", "badge", "hand-over", "looting", "use", "discard"}
