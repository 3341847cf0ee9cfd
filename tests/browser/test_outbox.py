"""What a player does with no signal."""

import re

from playwright.sync_api import expect

from tests.support.server import SPOT

SET_CLOCK_AHEAD = "() => { const now = Date.now; Date.now = () => now() + 5 * 3600_000; }"
FILL_STORAGE = """() => {
  const set = Storage.prototype.setItem;
  Storage.prototype.setItem = function (...item) {
    if (this === localStorage) throw new Error("Full");
    set.apply(this, item);
  };
}"""


def code_of(chromium, point):
    actor = chromium.page()
    actor.goto(point["actorUrl"])
    expect(actor.locator("#code")).to_have_text(re.compile(r"^\w{6}$"))
    return actor.inner_text("#code")


def scan(page, code):
    page.evaluate("(code) => { location.hash = `kill=${code}`; }", code)
    expect(page.locator("#view-outbox")).to_contain_text(code)


def test_entries_wait_through_a_reload_a_changed_clock_and_a_pause(server, chromium):
    gm = server.new_game()
    points = [gm.spawn_point(name, playedByActor=True) for name in ("Bandit", "Ghoul")]
    bandit, ghoul = (code_of(chromium, point) for point in points)
    goal = {"kind": "kill", "targetId": points[0]["templateId"], "count": 1}
    gm.post("quests", {"title": "Clear the road", "objectives": [goal]})
    player = gm.new_player()
    phone = chromium.phone(player.join_url, SPOT)
    page, count = phone.page, phone.page.locator("#outbox-count")
    expect(page.locator("[data-tab=outbox]")).to_be_hidden()
    expect(phone.open("more").locator("#self-test [data-passes=true]", has_text="no signal")).to_be_visible()

    page.context.set_offline(True)
    page.reload()
    quests = phone.open("quests")
    quests.get_by_role("button", name="Accept").click()
    expect(quests).to_contain_text("Waits in your outbox")
    expect(quests).not_to_contain_text("No connection")
    for code in (bandit, ghoul, bandit):
        scan(page, code)
    page.reload()
    expect(count).to_have_text("3")
    expect(page.locator("#player-xp")).to_have_text("0 XP")
    phone.open("more"), page.click("#sign-out")
    expect(page.locator("#dialog")).to_contain_text("Not sent yet: 3")
    page.keyboard.press("Escape")

    gm.new_player("Fang").post("npcs/kill-code", {"code": ghoul})
    gm.post("game/pause", {})
    page.evaluate(SET_CLOCK_AHEAD)
    outbox = phone.open("outbox")
    with page.expect_request("**/accept") as sent:
        page.context.set_offline(False)
    assert 0 < sent.value.post_data_json["ageSeconds"] < 3600
    expect(outbox).to_contain_text("The game is paused.")
    page.click("#sos"), page.click("#sos-send")
    expect(page.locator("#sos-status")).to_have_text("Sent")
    page.click("#sos-close")
    expect(count).to_have_text("3")

    gm.post("game/resume", {})
    expect(outbox.locator(".card")).to_contain_text(["Fang got it first.", "Bandit defeated", "accepted"])
    expect(count).to_have_text("")
    assert [quest["status"] for quest in player.get("me")["quests"]] == ["completed"]
    outbox.get_by_role("button", name="Clear the results").click()
    expect(page.locator("[data-tab=outbox]")).to_be_hidden()


def test_a_full_bag_a_full_storage_and_a_troubled_server_lose_nothing(server, chromium):
    gm = server.new_game()
    page = chromium.phone(gm.new_player().join_url, SPOT, service_workers="block").page
    code = code_of(chromium, gm.spawn_point("Bandit", playedByActor=True))
    troubles, keys = [403, 429, 503], set()

    def answer(call):
        if call.request.post_data_json["code"] == "LOOT":
            full = {"code": "INVENTORY_FULL", "message": "No room.", "waits": True}
            return call.fulfill(status=409, json={"error": full})
        keys.add(call.request.headers["idempotency-key"])
        if not troubles:
            return call.continue_()
        call.fulfill(status=troubles.pop(0), json={"error": {"code": "TROUBLE", "message": "Not now."}})

    page.context.route("**/api/npcs/kill-code", answer)
    scan(page, "LOOT")
    page.evaluate(FILL_STORAGE)
    scan(page, code)
    expect(page.locator("#banners")).to_contain_text("cannot store your outbox")
    expect(page.locator("#view-outbox .card")).to_contain_text(["No room.", "Bandit defeated"])
    expect(page.locator("#banners")).not_to_contain_text("cannot store")
    assert (troubles, len(keys)) == ([], 1)

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    scan(other_tab, "LOOT")
    for tab in (page, other_tab):
        expect(tab.locator("#outbox-count")).to_have_text("1")


def test_an_entry_that_the_server_fails_on_steps_aside_but_an_outage_keeps_the_order(server, chromium):
    gm = server.new_game()
    tags = gm.post("tags", {"xp": 5, "count": 2})["items"]
    phone = chromium.phone(gm.new_player().join_url, SPOT)
    page, status, tried = phone.page, 503, []

    def answer(route):
        tried.append(route.request.post_data_json["code"])
        is_cursed = tried[-1] == tried[0]
        return route.fulfill(status=status) if is_cursed and status else route.continue_()

    def let_it_retry():
        with page.expect_response("**/tags/claim"):
            page.clock.fast_forward(3000)

    page.clock.install()
    page.reload()
    expect(page.locator("#link-state")).to_have_text("Live")
    page.context.route("**/tags/claim", answer)
    for count, tag in enumerate(tags, 1):
        page.goto(tag["url"])
        expect(page.locator("#outbox-count")).to_have_text(str(count))
    for _ in range(6):
        let_it_retry()
    assert len(set(tried)) == 1

    status = 500
    while len(set(tried)) == 1 and len(tried) < 30:
        let_it_retry()
    expect(page.locator("#player-xp")).to_have_text("5 XP")
    expect(phone.notices).to_contain_text("The server keeps failing on this.")
    expect(phone.open("outbox").locator("[data-status=active]")).to_contain_text("keeps failing")
    status = None
    page.reload()
    expect(page.locator("#player-xp")).to_have_text("10 XP")


def test_an_outbox_that_release_1_1_0_stored_is_sent(server, chromium):
    gm = server.new_game()
    (tag,) = gm.post("tags", {"count": 1, "xp": 5})["items"]
    gm.call("PATCH", "game", {"hitButton": True})
    player = gm.new_player()
    page = chromium.phone(player.join_url, SPOT).page
    now = page.evaluate("Date.now()")
    stored = [
        {"kind": "tag", "route": "tags/claim", "body": {"code": tag["code"]}, "id": tag["code"]},
        {"kind": "hit", "route": "life/die", "body": {}},
        {"kind": "sos", "route": "sos", "body": {"text": "Ankle"}, "id": "Ankle"},
    ]
    for number, entry in enumerate(stored, 1):
        stamp = {"at": now, "stretch": "an earlier page", "serverAt": now}
        entry |= {
            "label": "Old",
            "number": number,
            "key": f"old-key-{number}",
            "stamp": stamp,
            "isLate": True,
        }
        name = f"outbox of {player.id} {entry['key']}"
        page.evaluate("([name, entry]) => localStorage.setItem(name, JSON.stringify(entry))", [name, entry])
    page.reload()
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.startsWith('outbox of'))")
    me = player.get("me")["player"]
    assert (me["xp"], me["alive"]) == (5, False)
    assert [alert["text"] for alert in gm.get("alerts")["items"]] == ["Ankle"]
