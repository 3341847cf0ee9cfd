import pytest

from game.audit import audit
from spawns.models import NpcTemplate
from tests.support.admin import Admin, list_of, page_of
from tests.support.api import GmApi, invalid_fields, ok, refusal
from tests.support.factories import give, make_player, make_quest, make_type
from tests.support.npcs import make_point, make_template, strike
from world.actions import money
from world.engine.lock import locked
from world.models import LedgerLine, Player
from world.money.queries import flows
from world.players import actions as players


def balances(game):
    return dict(game.players.values_list("name", "money"))


def pay(gm_api, player, amount, **more):
    return gm_api.post(f"players/{player.pk}/money", amount=amount, **more)


def hand_over(giver, taker, amount):
    with locked(giver.game_id) as lock:
        money.transfer(lock, *(Player.objects.get(pk=one.pk) for one in (giver, taker)), amount, "handover")


def test_the_first_money_shows_on_every_pda(gm_api, player, rival_api):
    here = {"latitude": 50, "longitude": 30, "accuracy": 5}
    assert not ok(rival_api.post("location", **here))["game"]["hasMoney"]
    assert ok(pay(gm_api, player, 5)) == {"money": 5}
    assert ok(rival_api.post("location", **here))["game"]["hasMoney"]


def test_every_new_player_gets_the_starting_money(game, gm_api, django_assert_max_num_queries):
    gm_api.configure(startingMoney=100)
    assert ok(gm_api.post("players", name="Ghost"))["money"] == 100
    with django_assert_max_num_queries(30):
        players.check_in(game=game, names=[f"P{number}" for number in range(200)])
    assert set(balances(game).values()) == {100}
    assert audit(game.pk) == []


def test_a_change_of_the_starting_money_books_the_difference(game, gm_api, player):
    make_player(game, "Saver")
    gm_api.configure(startingMoney=100)
    ok(pay(gm_api, player, -70))
    gm_api.configure(startingMoney=10)
    assert balances(game) == {"Strelok": 0, "Saver": 10}
    gm_api.configure(startingMoney=100)
    assert balances(game) == {"Strelok": 30, "Saver": 100}
    assert audit(game.pk) == []


def test_a_gm_gives_and_takes_and_reads_the_ledger(game, gm_api, player, other_game):
    ok(pay(gm_api, player, 50, reason="Bounty"))
    ok(pay(gm_api, make_player(game, "Ghost"), 1))
    assert refusal(pay(gm_api, player, -51)) == "NOT_ENOUGH_MONEY"
    ok(pay(gm_api, player, -20))
    lines = ok(gm_api.get(f"ledger?playerId={player.pk}"))["items"]
    assert [(one["amount"], one["balance"], one["reason"]) for one in lines] == [
        (50, 50, "Bounty"),
        (-20, 30, ""),
    ]
    assert ok(gm_api.get("ledger?limit=1"))["count"] == 3
    stranger = GmApi(other_game)
    assert pay(stranger, player, 1).status_code == 404
    assert ok(stranger.get(f"ledger?playerId={player.pk}"))["count"] == 0


@pytest.mark.parametrize("amount", [0, 1.5, "5", True, 10**9 + 1, 10**30])
def test_a_bad_amount_is_named(gm_api, player, amount):
    assert invalid_fields(pay(gm_api, player, amount)) == {"amount"}


def test_a_quest_pays_what_fits_under_the_limit(game, gm_api, player, player_api, monkeypatch):
    monkeypatch.setattr(money, "MOST_MONEY", 60)
    quest = make_quest(game, {"Bolt": 1}, repeatable=True)
    assert ok(gm_api.patch(f"quests/{quest.pk}", rewardMoney=40))["rewardMoney"] == 40
    assert player_api.me()["quests"][0]["rewardMoney"] == 40
    for expected in (40, 60):
        ok(player_api.accept(quest))
        ok(gm_api.post(f"players/{player.pk}/inventory", itemId=str(make_type(game, "Bolt").pk)))
        assert player_api.me()["player"]["money"] == expected
    assert refusal(pay(gm_api, player, 1)) == "NOT_AVAILABLE"


def test_a_kill_pays(game, gm_api, player_api):
    point = make_point(game, template=make_template(game, money=25))
    assert ok(gm_api.get("npc-templates"))["items"][0]["money"] == 25
    assert player_api.me()["game"]["hasMoney"]
    ok(strike(player_api, point))
    assert player_api.me()["player"]["money"] == 25


def test_a_ledger_line_stays_as_it_is(game, gm_api, player):
    ok(pay(gm_api, player, 5, reason="<b>Bounty"))
    players.delete_player(player=player)
    line, lines = game.ledger.get(), LedgerLine.objects.all()
    for change in (line.save, line.delete, lines.delete, lambda: lines.update(amount=1)):
        with pytest.raises(TypeError):
            change()
    admin = Admin(game)
    assert "&lt;b&gt;Bounty" in admin.text(list_of(LedgerLine))
    for address in (page_of(line), f"{list_of(line)}{line.pk}/delete/", f"{list_of(line)}add/"):
        assert admin.post(address, {"post": "yes"}).status_code == 403
    assert admin.post(f"{list_of(game)}{game.pk}/delete/", {"post": "yes"}).status_code == 302
    assert not lines.exists()


def test_the_admin_asks_about_money_only_once_there_is_some(game):
    admin, quest, bolt = Admin(game), make_quest(game), make_type(game)
    pages = {
        page_of(quest): "reward_money",
        f"{list_of(NpcTemplate)}add/": 'name="money"',
        "/admin/set-up/": "ledgerline",
    }
    assert not any(word in admin.text(page) for page, word in pages.items())
    admin.save(page_of(game), currency_name="RU", lives="3")
    assert all(word in admin.text(page) for page, word in pages.items())
    admin.save(page_of(quest), reward_money="7")
    admin.save(page_of(bolt), heals="30")
    for row in (game, quest, bolt):
        row.refresh_from_db()
    assert (game.lives, quest.reward_money, bolt.heals) == (3, 7, 30)


def test_items_are_listed_and_given_effects(gm_api):
    made = ok(gm_api.post("artifact-types", name="Medkit", heals=40))
    assert invalid_fields(gm_api.patch(f"items/{made['id']}", resistPercent=101)) == {"resistPercent"}
    ok(gm_api.patch(f"items/{made['id']}", resistPercent=10))
    assert [(one["heals"], one["resistPercent"]) for one in ok(gm_api.get("items"))["items"]] == [(40, 10)]


def test_analytics_keeps_transfers_apart(game, gm_api, player):
    admin = Admin(game)
    give(player)
    assert "money-flows" not in admin.text("/admin/analytics/")
    gm_api.configure(startingMoney=100)
    hand_over(player, make_player(game, "Ghost"), 30)
    ok(pay(gm_api, player, -5))
    found = flows(game)
    assert (found.came, found.went, found.held) == ([("Starting money", 200)], [("Game master", 5)], 195)
    assert [amount for _, amount in found.passed] == [30]
    assert "money-flows" in admin.text("/admin/analytics/")


@pytest.mark.parametrize(
    ("model", "damage", "finding"),
    [
        (Player, {"money": 1}, "their ledger adds up to"),
        (LedgerLine, {"balance": 1}, "with 1, not"),
        (LedgerLine, {"amount": -1}, "below zero"),
        (LedgerLine, {"between_players": True}, "passed to each other"),
    ],
)
def test_the_audit_finds_wrong_money(game, gm_api, player, model, damage, finding):
    ok(pay(gm_api, player, 50))
    hand_over(player, make_player(game, "Ghost"), 30)
    assert audit(game.pk) == []
    model._base_manager.update(**damage)
    assert finding in " ".join(audit(game.pk))
