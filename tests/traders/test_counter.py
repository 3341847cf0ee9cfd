"""A person plays the trader."""

import pytest

from tests.game.live.conftest import live  # noqa: F401
from tests.support.api import invalid_fields, ok, refusal
from tests.support.crew import Crew
from tests.support.factories import HERE, give, history, make_type
from traders.models.deals import Deal
from world.actions.money import book
from world.engine.lock import locked
from world.models import LedgerLine
from world.players.actions import reissue_access
from world.sessions.player_badges import badge_path


class Counter:
    """Strelok has 100 and a Bolt worth 30. The one Medkit costs 50."""

    def __init__(self, game, gm_api, player):
        self.player, self.crew = player, Crew(game, "trader")
        self.medkit = str(make_type(game, "Medkit").pk)
        stock = [{"itemId": self.medkit, "price": 50, "count": 1}]
        self.trader = ok(gm_api.post("traders", name="Sidorovich", stock=stock, **HERE._asdict()))["id"]
        make_type(game, "Bolt", value=30)
        self.bolt = str(give(player).pk)
        with locked(game.pk) as lock:
            book(lock, player, 100, "gm")

    def scan(self, **shown):
        shown = shown or {"text": badge_path(self.player)}
        return self.crew.post("counter/scan", traderId=self.trader, **shown)

    def ticket(self, **shown):
        return ok(self.scan(**shown))["ticket"]

    def card(self):
        return self.ticket(code=self.player.join_code)

    def offer(self, ticket=None, **terms):
        basket = {"sell": [self.bolt], "buy": [{"itemId": self.medkit, "count": 1}]}
        return self.crew.post("counter/deals", ticket=ticket or self.ticket(), **basket | terms)

    def state(self, deal):
        return ok(self.crew.get(f"counter/deals/{deal['id']}"))["state"]


@pytest.fixture
def counter(clock, game, gm_api, player):
    return Counter(game, gm_api, player)


def confirm(player_api, deal):
    return player_api.post(f"deals/{deal['id']}/confirm")


def holdings(player_api):
    return player_api.me()["player"]["money"], list(player_api.bag().values())


def test_a_badge_spends_nothing_until_the_player_confirms(counter, game, player_api):
    seen = ok(counter.scan())
    assert (seen["byCard"], seen["playerName"], seen["offers"]["money"]) == (False, "Strelok", 100)
    deal = ok(counter.offer(total=15))
    assert (deal["state"], deal["listTotal"]) == ("open", 20)
    assert holdings(player_api) == (100, ["Bolt"])
    assert history(game, "bag.sold") == []
    assert player_api.locate(HERE)["player"]["offer"] == {
        "id": deal["id"],
        "trader": "Sidorovich",
        "gives": [{"name": "Bolt", "count": 1}],
        "gets": [{"name": "Medkit", "count": 1}],
        "total": 15,
        "currency": "",
    }

    assert ok(confirm(player_api, deal)) == ok(confirm(player_api, deal)) == {"money": 85}
    assert holdings(player_api) == (85, ["Medkit"])
    assert counter.state(deal) == "done"
    assert "offer" not in player_api.locate(HERE)["player"]
    line = LedgerLine.objects.get(source="haggling")
    assert (line.amount, line.reason, line.actor) == (5, "Sidorovich", "Anna")
    made = game.events.get(kind="deal.done")
    assert (made.actor, made.label) == ("Anna", "Sidorovich: -15 (+5)")


@pytest.mark.parametrize("printed", ["join_code", "join_path"])
def test_a_card_pays_at_once_for_one_deal(counter, gm_api, player, player_api, printed):
    ticket = counter.ticket(text=getattr(player, printed))
    deal = ok(counter.offer(ticket, total=-10))
    assert (deal["state"], deal["money"]) == ("done", 110)
    assert refusal(counter.offer(ticket, total=100)) == "NOT_AVAILABLE"
    ok(gm_api.post("game/pause"))
    assert ok(counter.offer(ticket, total=-10)) == deal
    assert holdings(player_api) == (110, ["Medkit"])


def test_a_badge_typed_as_a_code_is_still_a_badge(counter, player):
    for text in (badge_path(player), f"/join/x{badge_path(player)}"):
        assert not ok(counter.scan(code=text))["byCard"]


def test_a_tap_for_the_old_offer_does_not_confirm_the_new(counter, player_api):
    old = ok(counter.offer(total=10))
    assert ok(counter.offer(total=10)) == old
    new = ok(counter.offer(total=90))
    assert refusal(confirm(player_api, old)) == "NOT_AVAILABLE"
    assert (counter.state(old), counter.state(new)) == ("withdrawn", "open")
    assert holdings(player_api) == (100, ["Bolt"])


@pytest.mark.parametrize("end", ["declined", "withdrawn", "lapsed"])
def test_an_offer_ends(counter, clock, player_api, end):
    deal = ok(counter.offer())
    if end == "declined":
        ok(player_api.post(f"deals/{deal['id']}/decline"))
    elif end == "withdrawn":
        ok(counter.crew.post(f"counter/deals/{deal['id']}/withdraw"))
    else:
        clock.shift(minutes=2)
    assert refusal(confirm(player_api, deal)) == "NOT_AVAILABLE"
    assert counter.state(deal) == end
    clock.tick(seconds=1)
    assert "offer" not in player_api.me()["player"]


def test_a_withdrawal_that_comes_second_says_so(counter, player_api):
    deal = ok(counter.offer())
    ok(confirm(player_api, deal))
    assert ok(counter.crew.post(f"counter/deals/{deal['id']}/withdraw"))["state"] == "done"


def test_the_trader_hears_why_a_deal_fell_through(counter, player_api):
    deal = ok(counter.offer())
    ok(player_api.post("inventory/1/discard"))
    assert refusal(confirm(player_api, deal)) == "NOT_AVAILABLE"
    shown = ok(counter.crew.get(f"counter/deals/{deal['id']}"))
    assert shown["state"] == "failed"
    assert shown["problem"]
    assert holdings(player_api) == (100, [])


def test_what_could_not_be_confirmed_is_not_offered(counter):
    card = counter.card()
    for ticket in (None, card):
        assert refusal(counter.offer(ticket, total=101)) == "NOT_ENOUGH_MONEY"
    assert invalid_fields(counter.offer(totl=1)) == {"totl"}
    assert not Deal.objects.exists()
    assert ok(counter.offer(card))["money"] == 80


@pytest.mark.parametrize(("stop", "code"), [("pause", "PAUSED"), ("end", "GAME_OVER")])
def test_the_gate_holds(counter, gm_api, player_api, stop, code):
    deal = ok(counter.offer())
    ok(gm_api.post(f"game/{stop}"))
    tries = (confirm(player_api, deal), counter.offer(), counter.offer(counter.card()))
    assert set(map(refusal, tries)) == {code}


def test_teams_hold(counter, gm_api, player_api):
    deal, card = ok(counter.offer()), counter.card()
    ok(gm_api.patch(f"traders/{counter.trader}", teamIds=[ok(gm_api.post("teams", name="Duty"))["id"]]))
    assert set(map(refusal, (counter.scan(), counter.offer(card), confirm(player_api, deal)))) == {
        "NOT_AVAILABLE"
    }


def test_a_ticket_is_for_its_holder_for_a_while_and_for_that_card(counter, clock, game, player):
    ticket = counter.card()
    assert refusal(Crew(game, "trader", "Bo").post("counter/look", ticket=ticket)) == "NOT_AVAILABLE"
    clock.shift(minutes=16)
    assert refusal(counter.offer(ticket)) == "NOT_AVAILABLE"
    ticket = counter.card()
    reissue_access(player=player)
    assert refusal(counter.offer(ticket)) == "NOT_AVAILABLE"


def test_only_its_player_answers_an_offer(counter, rival_api):
    assert confirm(rival_api, ok(counter.offer())).status_code == 404


def test_codes_cannot_be_tried_without_end(counter):
    assert [counter.scan(code="WRONG").status_code for _ in range(21)] == [422] * 20 + [429]


def test_the_role_has_its_page_and_nothing_else(counter, game):
    crew = counter.crew
    assert crew.landing == "/admin/counter/"
    browsers = (crew.browser, Crew(game, "owner").browser, Crew(game, "marshal").browser)
    assert [one.get("/admin/counter/").status_code for one in browsers] == [200, 200, 403]
    assert {crew.get(route).status_code for route in ("players", "traders", "game", "crew")} == {403}


def test_a_socket_hears_of_the_counter_and_of_offers(counter, gm_api, live, player):  # noqa: F811
    pda = live.join(player).pda
    assert pda.state["game"]["hasCounter"]
    deal = ok(counter.offer())
    live.until(lambda: pda.state["player"].get("offer", {}).get("id") == deal["id"])
    ok(gm_api.post(f"{counter.crew.route}/revoke"))
    live.until(lambda: not pda.state["game"]["hasCounter"])
