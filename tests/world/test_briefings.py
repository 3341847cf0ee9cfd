import pytest

from game.files.whole.exporting import export_game
from tests.game.files.test_whole_game import load
from tests.support.admin import Admin, list_of, page_of
from tests.support.api import ok, refusal
from tests.support.factories import make_game
from world.briefings.models import Briefing
from world.briefings.rules import to_html


def brief(gm_api, title="Rules", **fields):
    return ok(gm_api.post("briefings", title=title, text="# Safety\nKeep **goggles** on", **fields))


def own(player_api):
    return {one["title"]: one["confirmed"] for one in ok(player_api.get("briefings"))["items"]}


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        "<img src=x onerror=y>",
        "[a](javascript:x)",
        "![a](http://x.test/a)",
        "<JavaScript:x>",
    ],
)
def test_a_briefing_runs_no_code_and_loads_nothing(text):
    html = to_html(text).lower()
    assert not any(part in html for part in ("<script", "<img", 'href="javascript'))


def test_a_team_reads_only_its_own(gm_api, player, player_api):
    assert player_api.me()["game"]["briefingVersion"] is None
    team = ok(gm_api.post("teams", name="Duty"))["id"]
    common, secret = brief(gm_api), brief(gm_api, "Plan", teamIds=[team])
    ok(player_api.post("briefings/confirm", ids=[common["id"], secret["id"]]))
    assert own(player_api) == {"Rules": True} and "Plan" not in str(player_api.me())
    assert "<strong>goggles</strong>" in ok(player_api.get("briefings"))["items"][0]["html"]
    ok(gm_api.patch(f"players/{player.pk}", teamId=team))
    assert own(player_api) == {"Plan": False, "Rules": True}
    missing = [one["unconfirmedPlayerIds"] for one in ok(gm_api.get("briefings"))["items"]]
    assert missing == [[str(player.pk)], []]


def test_a_required_briefing_bars_play_but_not_help_or_death(gm_api, player_api, rival_api, no_hold):
    briefing, artifact = brief(gm_api), gm_api.spawn()
    gm_api.configure(briefingRequired=True, hitButton=True)
    assert refusal(player_api.start(artifact)) == "NOT_BRIEFED"
    ok(rival_api.post("sos", text="Ankle"))
    ok(rival_api.post("life/die"))
    for _again in range(2):
        ok(player_api.post("briefings/confirm", ids=[briefing["id"]]))
    version = player_api.me()["game"]["briefingVersion"]
    ok(gm_api.patch(f"briefings/{briefing['id']}", text="Mended"))
    assert player_api.me()["game"]["briefingVersion"] != version
    ok(player_api.start(artifact))


def test_what_was_done_with_no_signal_waits_for_the_confirmation(clock, gm_api, player_api):
    (tag,) = ok(gm_api.post("tags", count=1, xp=5))["items"]
    clock.shift(minutes=5)
    briefing = brief(gm_api)
    gm_api.configure(briefingRequired=True)

    def claim():
        return player_api.keyed().post("tags/claim", code=tag["code"], ageSeconds=60)

    assert refusal(claim()) == "NOT_BRIEFED" and '"waits": true' in claim().text
    ok(player_api.post("briefings/confirm", ids=[briefing["id"]]))
    ok(claim())


def test_the_form_sets_the_requirement_and_names_who_is_missing(game, player):
    admin = Admin(game)
    admin.save(f"{list_of(Briefing)}add/", title="Rules", text="- <i>one</i>", briefing_required="on")
    page = admin.text(page_of(briefing := Briefing.objects.get()))
    assert player.name in page and "<li>&lt;i&gt;one" in page
    admin.save(page_of(briefing), title="Safety")
    game.refresh_from_db()
    assert game.briefing_required


def test_a_game_file_carries_the_briefings(game, gm_api):
    brief(gm_api, teamIds=[ok(gm_api.post("teams", name="Duty"))["id"]])
    gm_api.configure(briefingRequired=True)
    load(copy := make_game("copy"), export_game(game))
    copy.refresh_from_db()
    assert copy.briefing_required
    assert Briefing.objects.get(game=copy).team_ids == [str(copy.teams.get().pk)]
