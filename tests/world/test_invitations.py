import csv
from copy import copy
from urllib.parse import urlsplit

import pytest
from django.test import Client

from tests.support.admin import Admin
from tests.support.api import GmApi, invalid_fields, ok
from world.invitations import actions
from world.players.actions import create_player, reissue_access, revoke_access
from world.sessions.guessing import GuessLimit

PAGE = "/admin/check-in/invitations/"


class Phone(Client):
    def __init__(self, invitation):
        super().__init__()
        self.path = urlsplit(invitation["url"]).path
        self.first = self.look()

    def look(self):
        return self.get(self.path, follow=True)

    def ask(self, name):
        return self.post(self.path, {"name": name}, follow=True)

    def who(self):
        return self.get("/api/me").json().get("player", {}).get("name")


def waiting(gm_api):
    return ok(gm_api.get("join-requests"))["items"]


def test_by_default_a_player_waits_for_a_marshal(game, gm_api):
    team = ok(gm_api.post("teams", name="Duty"))
    phone = Phone(ok(gm_api.post("invitations", teamId=team["id"])))
    assert "has to let you in" in phone.ask("  <b>Ghost\u200b ").text and "<b>Ghost" not in phone.look().text
    assert (phone.head(phone.path).status_code, phone.who(), game.players.count()) == (202, None, 0)
    (asked,) = waiting(gm_api)
    for answer in ("approve", "approve", "decline"):
        assert ok(gm_api.post(f"join-requests/{asked['id']}/{answer}"))["state"] == "approved"
    assert phone.head(phone.path).status_code == 200
    phone.look()
    assert (phone.who(), str(game.players.get().team_id), waiting(gm_api)) == ("<b>Ghost", team["id"], [])


def test_a_double_tap_a_lost_answer_and_a_second_scan_make_one_player(game, gm_api):
    phone = Phone(ok(gm_api.post("invitations", needsApproval=False)))
    before = copy(phone.cookies)
    phone.ask("Ghost")
    phone.cookies = before
    phone.ask("Ghost")
    phone.look()
    phone.ask("Another")
    assert phone.who() == game.players.get().name == "Ghost"


@pytest.mark.parametrize("end", [revoke_access, reissue_access])
def test_an_old_request_does_not_outlive_the_players_link(game, gm_api, end):
    phone = Phone(ok(gm_api.post("invitations", needsApproval=False)))
    phone.post(phone.path, {"name": "Ghost"})
    end(player=game.players.get())
    assert (phone.look().status_code, phone.who()) == (403, None)


@pytest.mark.parametrize("name", ["", " ", "\u200b", "x" * 101, "STRELOK", "ghost"])
def test_an_empty_long_or_taken_callsign_is_refused(game, gm_api, name):
    create_player(game=game, name="Strelok")
    invitation = ok(gm_api.post("invitations"))
    Phone(invitation).ask("Ghost")
    assert (Phone(invitation).ask(name).status_code, len(waiting(gm_api))) == (422, 1)


def test_places_run_out_and_one_turned_away_frees_theirs(gm_api):
    assert invalid_fields(gm_api.post("invitations", maxUses=0))
    invitation = ok(gm_api.post("invitations", maxUses=1))
    first, second = Phone(invitation), Phone(invitation)
    first.ask("Ghost")
    assert "no places left" in second.ask("Fang").text
    ok(gm_api.post(f"join-requests/{waiting(gm_api)[0]['id']}/decline"))
    assert "not let in" in first.look().text and "has to let you in" in second.ask("Fang").text


def test_a_withdrawn_link_takes_nobody_new_and_answers_those_who_wait(game, gm_api, other_game):
    invitation = ok(gm_api.post("invitations"))
    early, late = Phone(invitation), Phone(invitation)
    early.ask("Ghost")
    assert GmApi(other_game).delete(f"invitations/{invitation['id']}").status_code == 404
    gm_api.delete(f"invitations/{invitation['id']}")
    assert (late.ask("Fang").status_code, ok(gm_api.get("invitations"))["items"]) == (410, [])
    Admin(game).post(PAGE, {"approve": waiting(gm_api)[0]["id"]})
    early.look()
    assert early.who() == "Ghost"


def test_200_get_in_from_one_address_and_a_flood_does_not(game, gm_api, clock, monkeypatch):
    invitation = actions.invite(game=game)
    for number in range(200):
        actions.ask_to_join(
            invitation=invitation, name=f"P{number}", browser=str(number), address="127.0.0.1"
        )
    monkeypatch.setattr(actions, "REQUESTS", GuessLimit("invitation", 200, actions.REQUESTS.window))
    phone = Phone({"url": invitation.path})
    assert phone.ask("Ghost").status_code == 429
    clock.shift(hours=1)
    assert phone.ask("Ghost").status_code == 200


def test_the_page_makes_a_link_and_a_poster_and_lets_in_only_those_it_showed(game, gm_api):
    admin = Admin(game)
    admin.post(PAGE, {"invite": "1", "needs_approval": "on"})
    (invitation,) = ok(gm_api.get("invitations"))["items"]
    assert invitation["url"] in admin.text(f"{PAGE}{invitation['id']}/")
    for name in ("Ghost", "Fang"):
        Phone(invitation).ask(name)
    shown = admin.get(PAGE).context["all_waiting"]
    Phone(invitation).ask("Late")
    admin.post(PAGE, {"approve": shown})
    assert (game.players.count(), [one["name"] for one in waiting(gm_api)]) == (2, ["Late"])


def test_join_links_for_a_mail_merge(game):
    players = [create_player(game=game, name=name) for name in ("=Стрілок()", "Gone")]
    revoke_access(player=players[1])
    text = Admin(game).run_action("export_links", *players).content.decode("utf-8-sig")
    link = f"http://testserver{players[0].join_path}"
    assert list(csv.reader(text.splitlines()))[1:] == [["'=Стрілок()", "", link, players[0].join_code]]
