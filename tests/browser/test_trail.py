"""The rules with no signal. The server's clock cannot be moved here, so the story takes real time."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.hazards.trail_cases import CASES, fixes_of, hazards_of
from tests.support.areas import box
from tests.support.browser import pda_module
from tests.support.factories import north
from tests.support.server import SPOT
from tests.support.services import wait_until
from world.geo.geometry import Place

HERE = Place(**SPOT)
TWIN = """async (cases) => {
  const { follow, lifeFrom } = await import("/static/hazards/rules.js");
  return cases.map(({ hazards, fixes, strikeAt, settings = {}, bag = [], deeds = [] }) => {
    const known = hazards.filter((one) => one.visible !== false).map((one) => ({ ...one, key: one.kind }));
    const of = (kind) => known.filter((one) => one.kind === kind);
    const field = {
      anomalies: of("anomaly"), shelters: of("shelter"), bases: of("base"), bag,
      strikes: strikeAt ? [strikeAt * 1000] : [], lives: settings.lives ?? null,
      returnSeconds: settings.returnSeconds ?? 300, hasBase: of("base").length > 0,
      bleedOutSeconds: settings.bleedOutSeconds,
    };
    const life = lifeFrom(0);
    for (const [second, deed] of deeds) follow(life, field, { at: second * 1000, deed });
    for (const [second, fix] of fixes) follow(life, field, { at: second * 1000, fix });
    return { dose: Math.floor(life.dose), alive: !life.death, deaths: life.deaths };
  });
}"""


def place(gm, kind, name, south, **fields):
    geometry = box(-20, south, 20, south + 30, around=HERE)
    return gm.post("hazards", {"kind": kind, "name": name, "geometry": geometry, **fields})


def lose_signal(phone):
    # The last of the scripts that only a game with death loads.
    expect(phone.page.locator("#spared")).to_be_attached()
    phone.page.context.set_offline(True)
    expect(phone.page.locator("#link-state")).to_contain_text("Offline")


def test_the_pda_agrees_with_the_server_on_the_shared_cases(server, chromium):
    page = chromium.phone(server.new_game().new_player().join_url).page
    given = [case | {"hazards": list(hazards_of(case)), "fixes": fixes_of(case["walk"])} for case in CASES]
    assert page.evaluate(TWIN, given) == [case["expect"] for case in CASES]


def test_a_whole_story_with_no_signal(server, chromium):
    gm = server.new_game()
    place(gm, "anomaly", "Burner", 15, dosePerMinute=1200)
    place(gm, "base", "Outpost", 60, waitSeconds=5)
    place(gm, "shelter", "Bunker", 100)
    (tag,) = gm.post("tags", {"count": 1, "xp": 5})["items"]
    player = gm.new_player()
    phone = chromium.phone(player.join_url, SPOT)
    page, death = phone.page, phone.page.locator("#death")
    strikes_at = datetime.now(UTC) + timedelta(seconds=70)
    gm.post("emissions", {"deadly": True, "warningSeconds": 60, "at": strikes_at.isoformat()})
    # Not `wait_for_function`, which takes any promise for a yes.
    planned = pda_module("pda/state.js") + ".then(({ state }) => state.game.plannedEmissions?.length)"
    wait_until(lambda: page.evaluate(planned), "the plan")
    lose_signal(phone)

    def walk(start, end):
        for meters in range(start, end + 1, 10):
            phone.walk_to(north(meters, HERE)._asdict())
            page.wait_for_timeout(1100)

    walk(10, 30)
    expect(death).to_contain_text("the dose was too high")
    expect(death).to_contain_text("Not confirmed yet")
    expect(death.locator(".button b")).to_be_visible()
    walk(40, 70)
    expect(death).to_contain_text("You are back in the game.")
    walk(80, 110)
    expect(page.locator("#shelter")).to_contain_text("You are sheltered")
    expect(page.locator("#shelter")).to_be_hidden(timeout=70_000)
    page.evaluate("(code) => { location.hash = `tag=${code}`; }", tag["code"])
    expect(phone.notices).to_contain_text("waits in your outbox")
    wait_until(lambda: player.get("life").get("spared"), "the strike")
    assert player.get("life")["deaths"] == 0

    page.context.set_offline(False)
    expect(phone.notices).to_contain_text("Tag found")
    expect(death).to_be_hidden()
    me = player.get("me")["player"]
    assert (me["alive"], me["deaths"], me["dose"], me["xp"], me.get("spared")) == (True, 1, 0, 5, None)
    assert [gm.count_events(kind) for kind in ("life.died", "life.returned", "life.spared")] == [1, 1, 1]
    expect(phone.notices).not_to_contain_text("ruled otherwise")


def test_a_sign_an_overruled_pda_and_the_question_after_an_emission(server, chromium):
    gm = server.new_game()
    base = place(gm, "base", "Outpost", 300, waitSeconds=600)
    player = gm.new_player()
    phone = chromium.phone(player.join_url)
    page, death = phone.page, phone.page.locator("#death")
    gm.post(f"players/{player.id}/kill")
    expect(death).to_contain_text("a marshal said so")
    lose_signal(phone)
    page.evaluate("(hash) => { location.hash = hash; }", f"sign={base['signCode']}&of={base['id']}")
    expect(death).to_contain_text("Stay at Outpost.")
    gm.post(f"players/{player.id}/revive")
    page.context.set_offline(False)
    expect(phone.notices).to_contain_text("A marshal revived you")

    gm.post("emissions", {"deadly": True, "warningSeconds": 0})
    expect(page.locator("#spared")).to_contain_text("Were you in a shelter?")
    page.locator("#spared").get_by_role("button", name="No").dblclick()
    expect(page.locator("#spared")).to_be_hidden()
    console = chromium.admin(server, gm.slug)
    console.get_by_role("button", name="Show", exact=True).click()
    expect(console.locator("#dialog")).to_contain_text("No position at all. Says: not in a shelter.")
    console.get_by_role("button", name="Tick those who said no").click()
    console.get_by_role("button", name="They die").click()
    console.locator("#dialog").get_by_role("button", name="Declare dead").click()
    expect(death).to_contain_text("the emission caught you")
    console.goto("/admin/check-in/signs/")
    expect(console.locator(".sign")).to_contain_text(base["signCode"])


def test_a_hit_on_the_way_through_a_base_cuts_the_trail_and_revives_nobody(server, chromium):
    gm = server.new_game()
    gm.call("PATCH", "game", {"hitButton": True})
    place(gm, "base", "Outpost", -15, waitSeconds=20)
    player = gm.new_player()
    phone = chromium.phone(player.join_url, north(-30, HERE)._asdict())
    page, trails = phone.page, []
    page.on("request", lambda one: one.url.endswith("/api/trail") and trails.append(one.post_data_json))
    lose_signal(phone)
    for meters in range(-20, 61, 10):
        phone.walk_to(north(meters, HERE)._asdict())
        page.wait_for_timeout(1100)
        if meters == 10:
            page.locator("#hit").click()
            page.locator("#dialog .button.danger").click()
    page.wait_for_timeout(18_000)
    page.context.set_offline(False)
    page.wait_for_function(
        "() => !Object.keys(localStorage).some((name) => /outbox of|trail \\d/.test(name))"
    )
    assert ["nextAgeSeconds" in trail for trail in trails[:2]] == [True, False]
    assert (player.get("life")["alive"], gm.count_events("life.returned")) == (False, 0)
