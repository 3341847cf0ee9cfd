"""The console under a GM's thumb on the day."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.support.browser import MARKUP, PHONE
from tests.support.server import SPOT

OVER_THE_PAUSE_BUTTON = """dialog => new MutationObserver(() => {
    const {x, y} = document.getElementById("pause").getBoundingClientRect();
    const style = `position: fixed; left: ${x}px; top: ${y}px; width: 90px`;
    dialog.querySelector(".primary").style.cssText = style;
}).observe(dialog, {childList: true})"""


def find(console, words):
    console.fill("#search", words)
    console.locator("#matches a").first.click()
    return console.locator("#details")


def test_a_second_tap_neither_resumes_nor_moves(server, chromium):
    gm = server.new_game()
    artifact, console = gm.spawn(), chromium.admin(server, gm.slug, **PHONE)
    pause, picking = console.locator("#pause"), console.locator("#picking")
    confirm = console.locator("#dialog").get_by_role("button", name="Pause")
    # Wherever the dialog opens, its button may be under the finger.
    console.locator("#dialog").evaluate(OVER_THE_PAUSE_BUTTON)
    pause.dblclick()
    expect(confirm).to_be_visible()
    assert gm.count_events("game.paused") == 0
    confirm.press("Enter")
    expect(pause).to_have_text("Resume")
    assert (gm.count_events("game.paused"), gm.count_events("game.resumed")) == (1, 0)
    pause.tap()
    console.locator("#dialog").get_by_role("button", name="Resume").press("Enter")
    expect(pause).to_have_text("Pause")
    expect(pause).to_be_enabled()

    # Another GM pauses, and the tap lands the moment that the button changes.
    pause.evaluate("""button => new MutationObserver((_, watcher) => {
        if (button.textContent === "Pause") return;
        watcher.disconnect();
        button.click();
    }).observe(button, {childList: true})""")
    gm.post("game/pause")
    expect(pause).to_have_text("Resume")
    expect(console.locator("#dialog")).to_be_hidden()

    move = find(console, "moon").get_by_role("button", name="Move", exact=True)
    move.dblclick()
    expect(picking).to_be_in_viewport(ratio=0.9)
    picking.get_by_role("button", name="Cancel").press("Enter")
    expect(picking).to_be_hidden()
    move.press("Enter")
    expect(picking).to_be_visible()
    console.locator("#details").get_by_role("button", name="Close").tap()
    expect(picking).to_be_hidden()
    console.tap("#map", position={"x": 120, "y": 60})
    expect(console.get_by_role("button", name="Spawn here")).to_be_visible()
    assert gm.artifact(artifact)["latitude"] == artifact["latitude"]


def test_a_crowd_of_artifacts_in_the_search_and_in_an_emission(server, chromium, tmp_path):
    gm = server.new_game()
    table = tmp_path / "spawns.csv"
    table.write_text("latitude,longitude\n" + "".join(f"{50 + n / 1e4},30\n" for n in range(120)))
    server.command("importfile", "--game", gm.slug, str(table), "--as", "artifacts", "--type", "Flash")
    for _ in range(40):
        gm.spawn()
    player, console = gm.new_player(MARKUP), chromium.admin(server, gm.slug)
    feed, warnings = console.locator("#feed"), console.locator("#warnings")
    gm.post("messages", {"text": "Come back", "playerId": player.id})
    gm.post(f"players/{player.id}/inventory", {"itemId": gm.artifact_type()["id"]})
    for about in ("Come back", "Item given"):
        expect(feed.locator("li", has_text=about)).to_contain_text(MARKUP)

    console.fill("#search", "moon")
    expect(console.locator("#matches a")).to_have_count(40)
    console.fill("#search", "flash")
    expect(console.locator("#match-count")).to_contain_text("The first 100 of 120.")

    gm.post("emissions", {"warningSeconds": 600})
    expect(warnings).to_contain_text("Emission in 9:")
    warnings.get_by_role("button", name="Cancel").click()
    console.get_by_role("button", name="Call it off").click()
    expect(warnings).not_to_contain_text("Emission")
    assert gm.get("emissions")["items"] == []
    gm.post("emissions", {"warningSeconds": 0})
    expect(feed.locator("li", has_text="Emission struck")).to_contain_text("Artifacts moved: 160")
    expect(feed).not_to_contain_text("scattered")
    expect(feed).to_contain_text("Come back")


def test_the_clock_the_players_the_legend_and_being_signed_out(server, chromium):
    now, zone = datetime.now(UTC), ZoneInfo("Asia/Kathmandu")
    gm = server.new_game(timeZone=zone.key, endsAt=(now + timedelta(hours=3)).isoformat())
    gm.new_player("At home")
    for name in ("Strelok", "Fang", "Ghost"):
        with gm.new_player(name).connect() as pda:
            pda.report(SPOT)
    console = chromium.admin(server, gm.slug)
    expect(console.locator("#online")).to_have_text("3 of 4 players online")
    time, _, left = console.inner_text("#clock").partition(" · ")
    assert time in [f"{(now + timedelta(minutes=n)).astimezone(zone):%H:%M}" for n in range(10)]
    assert left.startswith("ends in 2:5")
    find(console, "ghost")
    expect(console.locator(".name-tag")).to_contain_text(["Ghost"])
    # They stand on one spot, which has room for a tag on either side.
    expect(console.locator(".name-tag")).to_have_count(2)
    left, right = sorted(
        (tag.bounding_box() for tag in console.locator(".name-tag").all()), key=lambda box: box["x"]
    )
    assert left["x"] + left["width"] <= right["x"]
    console.click("#legend summary")
    expect(console.locator("#legend")).to_contain_text("Silent for two minutes")
    expect(console.locator("#legend")).not_to_contain_text("NPCs")
    console.hover(".leaflet-control-layers")
    assert console.locator(".leaflet-control-layers input").first.bounding_box()["height"] < 24

    other_tab = console.context.new_page()
    other_tab.goto("/admin/")
    other_tab.locator("#logout-form button").click()
    expect(console.locator("#warnings")).to_contain_text("You are signed out")
    expect(console.locator("#warnings")).not_to_contain_text("No connection")
    console.get_by_role("link", name="Sign in").click()
    expect(console.locator("[name=password]")).to_be_visible()
