"""The screen never promises what the server will refuse, and never reports a failure for what succeeded."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_pda import north
from tests.support.browser import PHONE, Phone, pda_module
from tests.support.server import SPOT
from tests.support.services import wait_until

LONG = "W" * 60
# In the page itself, since Playwright's routes may let a request through while the page reloads.
LOSE_CANCELS = """{
  const send = fetch;
  window.fetch = (url, options) =>
    sessionStorage.loseCancels && String(url).endsWith("/extract/cancel")
      ? Promise.reject(new TypeError("Lost"))
      : send(url, options);
}"""
HIDE = """Object.defineProperty(document, "hidden", { value: true, configurable: true });
document.dispatchEvent(new Event("visibilitychange")); delete document.hidden"""


def add_room(server, gm, folder, things=1, name="Mushroom"):
    spawns = ", ".join(f"{{ id = {n + 1}, item = 1, x = 64, y = 96, respawn = 15 }}" for n in range(things))
    (folder / "rooms.toml").write_text(
        f'[items]\n1 = "{name}"\n[room.7]\nname = "{name}"\nspawns = [{spawns}]'
    )
    server.command("importfile", "--game", gm.slug, str(folder / "rooms.toml"))


def add_quest(gm, artifact, **fields):
    objective = {"kind": "collect", "targetId": artifact["typeId"], "count": 1}
    return gm.post("quests", {"title": "Errand", "objectives": [objective], **fields})


def test_every_button_shows_why_not(server, chromium, tmp_path):
    gm = server.new_game(holdSeconds=300, pickupRadiusMeters=60, detectionRadiusMeters=20)
    add_quest(gm, gm.spawn()), gm.spawn_point(), add_room(server, gm, tmp_path)
    phone = chromium.phone(gm.new_player().join_url, SPOT)
    page, hold = phone.page, phone.page.locator("#hold")
    phone.press_when_ready()
    expect(hold).to_have_attribute("data-phase", "holding")
    phone.walk_to(north(80))
    expect(page.locator("#detector-hint")).to_contain_text("Get within 65 m")
    phone.let_go()
    for place, accuracy, label in [(SPOT, 80, "Weak GPS"), (north(40), 5, "Nothing detected")]:
        phone.walk_to(place, accuracy)
        expect(hold).to_have_text(label)
        expect(hold).to_have_attribute("data-phase", "idle")
    phone.walk_to(SPOT)
    expect(hold).to_have_text("Hold to pick up")

    gm.post("game/pause")
    expect(hold).to_have_text("Paused")
    for part in ("#encounter", "#view-rooms", "#view-quests"):
        expect(page.locator(f"{part} .obstacle")).to_have_text("The game is paused.")
        expect(page.locator(f"{part} button[data-blocked]")).to_have_count(1)
    gm.post("game/resume")
    expect(page.locator("#signal .lit")).to_have_count(5)
    expect(page.locator("[data-blocked]")).to_have_count(0)
    page.context.set_offline(True)
    expect(hold).to_have_text("Offline")
    expect(page.locator("#detector-title")).to_have_text("No reading")
    expect(page.locator("#signal .lit")).to_have_count(0)


def test_an_interrupted_hold_is_over_and_a_tap_wins_nothing(server, chromium):
    gm = server.new_game(holdSeconds=300)
    artifact, player = gm.spawn(), gm.new_player()
    phone = chromium.phone(player.join_url, SPOT, service_workers="block")
    page, hold = phone.page, phone.page.locator("#hold")

    def start():
        phone.press_when_ready()
        expect(hold).to_have_attribute("data-phase", "holding")

    for interrupt in (page.reload, lambda: page.evaluate(HIDE)):
        start()
        interrupt()
        wait_until(lambda: gm.artifact(artifact)["state"] == "hidden")
        phone.let_go()

    # No cancel arrives, and on the server the hold runs out.
    page.add_init_script(LOSE_CANCELS)
    page.evaluate("sessionStorage.loseCancels = 1")
    page.reload()
    start()
    phone.let_go()
    page.reload()
    gm.fast_forward(301)
    expect(phone.marker(artifact)).to_have_attribute("data-state", "extracting")
    expect(page.locator("#detector-hint")).to_have_text("In reach. Hold the button.")
    hold.click()
    expect(phone.notices).to_contain_text("You let go")
    page.evaluate("delete sessionStorage.loseCancels")
    wait_until(lambda: gm.artifact(artifact)["state"] == "hidden")

    start()
    second = page.context.new_page()
    second.goto(page.url)
    expect(Phone(second).marker(artifact)).to_have_attribute("data-state", "extracting")
    expect(second.locator("#detector-hint")).to_have_text("In reach. Hold the button.")
    second.click("#hold")
    expect(hold).to_have_attribute("data-phase", "ready")
    assert player.bag() == []


def test_notices_queue_and_a_loss_stays(server, chromium):
    gm = server.new_game(holdSeconds=0, inventorySlots=1)
    player, artifact, point = gm.new_player(), gm.spawn(), gm.spawn_point()
    player.pick_up(artifact)
    server.python(
        f"NpcTemplate.objects.filter(pk='{point['templateId']}').update(loot_id='{artifact['typeId']}')"
    )
    phone = chromium.phone(player.join_url, SPOT)
    page = phone.page
    page.click("#attack")
    expect(phone.notices).to_contain_text("Moonlight was left behind")
    page.clock.install()
    page.reload()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    page.evaluate(
        pda_module("pda/screen/notices.js") + ".then((it) => [...'abcd'].map((one) => it.showNews(one)))"
    )
    for shown in (["a", "b"], ["c", "d"], []):
        expect(phone.notices.locator("> p")).to_have_text(shown)
        page.clock.run_for(6000)
    phone.notices.get_by_role("button", name="OK").click()
    expect(phone.notices).to_be_empty()


@pytest.mark.parametrize("link", ["Live", "Slow link"])
def test_a_finished_quest_is_announced_once_each_time(server, chromium, link):
    gm = server.new_game(holdSeconds=0)
    add_quest(gm, gm.spawn(), rewardXp=40, repeatable=True), gm.spawn()
    page = chromium.page(**PHONE, permissions=["geolocation"], geolocation=SPOT)
    if link != "Live":
        page.route_web_socket("**/ws/pda/**", lambda socket: socket.close())
    page.goto(gm.new_player().join_url)
    phone, told = Phone(page), page.locator(".notice", has_text="Quest complete!")
    for _ in range(2):
        phone.open("quests").get_by_role("button", name="Accept").click()
        expect(page.locator("#view-quests .tag")).to_have_text("Active")
        expect(told).to_have_count(0)
        phone.open("map")
        phone.press_when_ready()
        expect(told).to_have_text(["Quest complete! Errand Reward: 40 XP"])
        phone.let_go()
        page.reload()
        expect(page.locator("#link-state")).to_have_text(link)
        assert told.count() == 0


@pytest.mark.parametrize("script", ["", "delete HTMLDialogElement.prototype.showModal"])
def test_back_closes_a_dialog_then_a_tab_then_the_pda(server, chromium, script):
    page = chromium.page(**PHONE)
    page.add_init_script(script)
    gm = server.new_game()
    gm.artifact_type()
    page.goto(gm.new_player().join_url)
    phone, dialog = Phone(page), page.locator("#dialog")
    expect(page.locator("#link-state")).to_have_text("Live")
    phone.open("bag"), phone.open("more"), page.click("#kill-code")
    dialog.get_by_role("textbox").fill("WRONG")
    page.keyboard.press("Enter")
    expect(phone.notices).to_contain_text("That code is wrong")
    page.click("#kill-code")
    expect(dialog).to_be_visible()
    page.go_back()
    expect(dialog).to_be_hidden()
    expect(page.locator("#view-more")).to_be_visible()
    page.go_back()
    expect(page.locator("#pda")).to_have_attribute("data-view", "map")
    page.go_back()
    expect(page).to_have_url("about:blank")


@pytest.mark.parametrize("size", [(320, 640), (667, 340)])
def test_a_crowded_room_and_long_names_stay_usable(server, chromium, tmp_path, size):
    gm = server.new_game(holdSeconds=0)
    gm.spawn(LONG), gm.spawn_point(LONG.lower()), add_room(server, gm, tmp_path, 40, "M" * 60)
    viewport = {"width": size[0], "height": size[1]}
    phone = chromium.phone(gm.new_player(LONG).join_url, SPOT, viewport=viewport)
    page = phone.page
    expect(page.locator("#hold")).to_have_attribute("data-phase", "ready")
    for control in ("#attack", "#hold"):
        expect(phone.choose(control)).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-tab=more]")).to_be_in_viewport(ratio=1)
    phone.extract()
    room = phone.open("rooms")
    room.get_by_role("button", name="Enter").click()
    for left, number in enumerate((40, 1, 20)):
        page.tap(f'[data-collectible-id="{number}"]')
        expect(page.locator("[data-collectible-id]")).to_have_count(39 - left)
    assert room.evaluate("(room) => room.scrollWidth <= room.clientWidth")


def test_errors_are_in_plain_words_and_translated(server, chromium):
    phone = chromium.phone(server.new_game().new_player().join_url, locale="de")
    for scanned, said in [
        ("room=999", "Diesen Raum gibt es in diesem Spiel nicht."),
        (f"kill={'x' * 5000}", "Das war nicht lesbar. Prüfe, was du getippt oder gescannt hast."),
        ("room=cellar", "Diesen Raum gibt es in diesem Spiel nicht."),
        ("point=ABCD", "Mit diesem QR-Code kann der PDA nichts anfangen."),
    ]:
        phone.page.evaluate("(scanned) => (location.hash = scanned)", scanned)
        expect(phone.notices).to_have_text(said)
