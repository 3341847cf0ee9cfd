from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from game.live.sockets import SIGNED_OUT
from tests.support.admin import Admin, form_values
from tests.support.api import Api, invalid_fields, ok
from tests.support.crew import Crew
from world.models import ApiToken, CrewMember

GAME = "/api/admin/game"
LIST = "/admin/world/crewmember/"


def test_a_member_joins_by_link_or_by_code(gm_api):
    made = ok(gm_api.post("crew", name="Anna", role="marshal"))
    assert ok(gm_api.get("crew"))["items"] == [made]
    scanned, typed = Client(), Client()
    assert scanned.get(made["joinUrl"]).url == "/admin/"
    assert typed.post("/crew/", {"code": "AAAA-AAAA-AAAA"}).status_code == 404
    assert typed.post("/crew/", {"code": made["joinCode"].lower()}).url == "/admin/"
    for browser in (scanned, typed):
        assert "<strong>Anna</strong> (Marshal)" in browser.get("/", follow=True).content.decode()
    scanned.post("/admin/logout/")
    assert scanned.get(GAME).status_code == 401


def test_a_players_card_is_no_crew_card(player, marshal):
    assert Client().get(f"/crew/{player.token}/").status_code == 404
    assert Client().post("/crew/", {"code": player.join_code}).status_code == 404
    assert Client().get(f"/join/{marshal.token}/").status_code == 404


def test_bad_members_are_refused(gm_api, marshal):
    assert invalid_fields(gm_api.post("crew", name="Anna", role="boss")) == {"role"}
    assert invalid_fields(gm_api.post("crew", name=" ", role="owner")) == {"name"}
    assert invalid_fields(gm_api.patch(marshal.route, name="Bea", role="")) == {"role"}
    assert [str(one) for one in CrewMember.objects.all()] == ["Anna"]


@pytest.mark.parametrize(("method", "step"), [("POST", "/revoke"), ("POST", "/reissue"), ("DELETE", "")])
def test_an_ended_card_ends_its_token_session_and_socket(gm_api, marshal, live, method, step):
    socket = marshal.watch(live)
    answer = ok(gm_api.request(method, marshal.route + step))
    live.until(lambda: socket.close_code)
    assert (socket.close_code, len(socket.messages)) == (SIGNED_OUT, 1)
    assert marshal.get("game").status_code == marshal.browser.get(GAME).status_code == 401
    assert "This card does not work any more" in marshal.browser.get("/admin/", follow=True).content.decode()
    assert Client().get(marshal.member.join_path).status_code == 404
    assert Client().post("/crew/", {"code": marshal.member.join_code}).status_code == 404
    if step == "/reissue":
        marshal.browser.get(answer["joinUrl"])
        ok(marshal.browser.get(GAME))


def test_a_new_role_holds_at_once_also_for_a_repeat(gm_api, marshal):
    marshal.headers = {"Idempotency-Key": "one"}
    ok(marshal.post("players", name="Ghost"))
    ok(gm_api.patch(marshal.route, role="observer"))
    assert marshal.post("players", name="Ghost").status_code == 403
    assert marshal.browser.get("/admin/check-in/").status_code == 403


def test_an_account_is_asked_and_then_signed_out(game, marshal):
    gm = Admin(game)
    question = gm.get(marshal.member.join_path).content.decode()
    assert gm.get("/admin/set-up/").status_code == 200
    gm.post("/crew/", form_values(question) | {"code": marshal.member.join_code})
    assert gm.get("/admin/set-up/").status_code == 403
    assert gm.get("/admin/login/").status_code == 200


def test_an_owner_by_card_manages_the_crew_in_the_admin(game):
    browser = Crew(game, "owner", "Olga").browser
    page = browser.post(f"{LIST}add/", {"name": "Bea", "role": "observer"}, follow=True).content.decode()
    bea = game.crew.get(name="Bea")
    assert bea.join_path in page
    chosen = {"_selected_action": [bea.pk]}
    assert bea.join_code in browser.post(LIST, {"action": "print_cards", **chosen}).content.decode()
    browser.post(f"{LIST}{bea.pk}/change/", form_values(page) | {"role": "marshal"})
    for action in ("reissue", "revoke"):
        browser.post(LIST, {"action": action, "sure": "1", **chosen})
    browser.post(f"{LIST}{bea.pk}/delete/", {"post": "yes"})
    done = game.events.filter(actor="Olga").order_by("number").values_list("kind", flat=True)
    assert list(done) == ["crew.added", "crew.edited", "crew.reissued", "crew.revoked", "crew.removed"]


def test_an_owner_by_card_clones_and_stays_in_their_game(game):
    browser = Crew(game, "owner").browser
    page = browser.post("/admin/afterwards/", {"clone": "", "name": "Again"}, follow=True)
    assert "Again is ready" in page.content.decode()
    assert browser.get("/admin/?_game=again").status_code == 404


def test_createtoken_takes_a_role(game):
    def token(*options):
        call_command("createtoken", game.slug, *options, stdout=(said := StringIO()))
        return Api(said.getvalue().strip(), "/api/admin/")

    assert token("--role", "observer").post("game/pause").status_code == 403
    ok(token().post("game/end"))
    with pytest.raises(CommandError, match="marshal"):
        token("--role", "boss")
    assert ApiToken.objects.count() == 2
    assert "Observer" in Admin(game).text("/admin/world/apitoken/")
