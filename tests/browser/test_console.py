from playwright.sync_api import expect

from tests.support.browser import MARKUP, pda_module
from tests.support.server import SPOT
from tests.support.services import wait_until


def find(console, words):
    console.fill("#search", words)
    console.locator("#matches a").first.click()
    return console.locator("#details")


def test_a_gm_runs_a_game_with_two_players(server, chromium):
    gm = server.new_game(holdSeconds=300)
    artifact, console = gm.spawn(MARKUP), chromium.admin(server, gm.slug)
    console.locator("nav.sections").get_by_role("link", name="Check-in").click()
    console.fill("textarea", f"{MARKUP}\n=1+1")
    console.get_by_role("button", name="Preview").click()
    console.get_by_role("button", name="Add players").click()
    console.goto("/admin/check-in/cards/")
    phones = [chromium.phone(server.url, SPOT, code) for code in console.locator(".code").all_inner_texts()]
    first, second = sorted(phones, key=lambda phone: phone.page.title())
    console.goto("/admin/")

    first.press_when_ready()
    expect(find(console, artifact["id"])).to_contain_text(f"Held by {MARKUP}")
    second.press()
    expect(second.notices).to_contain_text("Someone else is extracting")
    console.get_by_role("button", name="Pause").click()
    console.locator("#dialog textarea").fill("Stop, real injury")
    console.locator("#dialog").get_by_role("button", name="Pause").click()
    for phone in phones:
        expect(phone.page.locator("#banners")).to_contain_text("paused")
        expect(phone.marker(artifact)).to_have_attribute("data-color", "green")
        expect(phone.page.locator("#urgent")).to_contain_text("Stop, real injury")
        phone.let_go()
        phone.page.click("#urgent button")
    second.page.evaluate(pda_module("world/dialog.js") + ".then(({ ask }) => void ask({ title: 'Sure?' }))")
    console.get_by_role("button", name="Message all").click()
    console.locator("#dialog textarea").fill(MARKUP)
    console.get_by_role("button", name="Send").click()
    expect(second.page.locator("#inbox")).to_contain_text(MARKUP)
    second.page.locator("#dialog").get_by_role("button", name="Close").click()
    console.get_by_role("button", name="Resume").click()
    console.locator("#dialog").get_by_role("button", name="Resume").click()

    second.walk_to({**SPOT, "latitude": SPOT["latitude"] + 0.0002})
    second.page.click("#report")
    second.page.get_by_role("button", name="Report").click()
    console.locator("#attention").get_by_role("button", name="Redraw").click()
    expect(first.marker(artifact)).to_have_count(0)
    expect(console.locator("#feed")).to_contain_text(f"Artifact redrawn {MARKUP} · gm")

    details = find(console, "=1+1")
    expect(details).to_contain_text("ago")
    details.get_by_role("button", name="Grant an item").click()
    console.get_by_role("button", name="Grant", exact=True).click()
    expect(second.page.locator("#bag-count")).to_have_text("1/20")
    expect(console.locator("#feed")).to_contain_text("Item given to a player")
    expect(console.locator("img[src=x]")).to_have_count(0)
    details.get_by_role("link", name="Recent attempts").click()
    expect(console.locator("tr", has_text="Held by someone else")).to_contain_text(MARKUP)
    console.set_viewport_size({"width": 390, "height": 844})
    assert console.locator(".panel:has(.attempts)").evaluate("box => box.scrollWidth <= box.clientWidth")
    console.goto(console.url.replace("/attempts/", "/world/player/").replace("/?", "/change/?"))
    console.get_by_role("button", name="Issue a new join link").click()
    console.click("[name=sure]")
    expect(second.page.get_by_role("heading", name="Join the game")).to_be_visible()


def test_spawning_moving_and_removing_from_the_map(server, chromium):
    gm = server.new_game()
    gm.artifact_type()
    console = chromium.admin(server, gm.slug, permissions=["geolocation"], geolocation=SPOT)
    expect(console.locator("#health")).to_contain_text("Timers are running on time.")
    expect(console.locator("#first-steps")).to_be_visible()
    console.get_by_role("button", name="Spawn at my position").click()
    console.get_by_label("Respawn").select_option(index=1)
    console.get_by_role("button", name="Spawn Artifact").click()
    expect(console.locator("#feed")).to_contain_text("Artifact appeared")
    expect(console.locator("#first-steps [data-step=spawns]")).to_have_class("done")
    (artifact,) = gm.get("artifacts")["items"]
    assert (artifact["latitude"], artifact["respawnDelayMinutes"]) == (SPOT["latitude"], 5)

    find(console, "moon").get_by_role("button", name="Move", exact=True).click()
    console.click("#map", position={"x": 300, "y": 100})
    wait_until(lambda: gm.artifact(artifact)["latitude"] > SPOT["latitude"])
    console.locator("#details").get_by_role("button", name="Remove").click()
    console.locator("#dialog").get_by_role("button", name="Remove").click()
    expect(console.locator("#feed")).to_contain_text("Artifact deleted")


def test_an_emission_from_the_console_counts_down_on_a_phone_with_a_wrong_clock(server, chromium):
    gm = server.new_game()
    artifact, console, page = gm.spawn(), chromium.admin(server, gm.slug), chromium.page()
    page.clock.install(time="2001-01-01")
    page.goto(gm.new_player().join_url)
    console.get_by_role("button", name="Emission").click()
    console.get_by_label("Warning, seconds").fill("600")
    console.get_by_role("button", name="Start").click()
    expect(page.locator("#banners")).to_contain_text("An emission is coming! 9:")
    gm.fast_forward(600)
    expect(page.locator("#banners")).not_to_contain_text("emission")
    expect(page.locator("[data-marker-id]")).not_to_have_attribute("data-marker-id", artifact["markerId"])
