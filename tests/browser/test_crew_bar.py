from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.server import SPOT
from tests.support.services import wait_until

SMALL_PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}


def test_a_call_reaches_every_page_and_shows_on_a_small_map(server, chromium):
    gm = server.new_game()
    player = gm.new_player()
    marshal = gm.post("crew", {"name": "Mara", "role": "marshal"})
    where = {"latitude": SPOT["latitude"] + 0.003, "longitude": SPOT["longitude"], "accuracy": 5}
    headers = {"Authorization": f"Bearer {marshal['token']}"}
    assert server.http.post("/api/admin/crew/position", json=where, headers=headers).is_success
    page = chromium.admin(server, gm.slug, **SMALL_PHONE)
    page.goto(f"/admin/world/player/?_game={gm.slug}")
    player.post("location", SPOT | {"accuracy": 5})
    player.post("sos", {"text": "Ankle"})
    expect(page).to_have_title("⚠ Strelok calls for help")
    page.click("text=Take it")
    expect(page).not_to_have_title("⚠ Strelok calls for help")
    player.post("sos", {"text": "Now bleeding"})
    expect(page).to_have_title("⚠ Strelok has written more")
    expect(page.locator("#alerts .words")).to_contain_text(["Now bleeding", "Ankle"])
    page.click("text=Show on map")
    for name in ("Strelok", "Mara"):
        tag = page.locator(".name-tag", has_text=name)
        expect(tag).to_be_in_viewport()
        assert tag.bounding_box()["y"] > page.locator("#crew-bar").bounding_box()["height"]


def test_a_cease_fire_on_a_stalled_link_and_the_all_clear(server, chromium):
    gm = server.new_game()
    gm.new_player()
    page = chromium.admin(server, gm.slug, **SMALL_PHONE)
    page.goto(f"/admin/check-in/?_game={gm.slug}")
    stalled, sent = [], []
    page.route("**/game/emergency", lambda route: stalled.append(route.request.headers["idempotency-key"]))
    page.click("#cease-fire")
    page.click("#dialog .alarm")
    expect(page.locator(".unconfirmed")).to_contain_text("Cease fire: not confirmed")
    page.on("dialog", lambda leaving: leaving.accept())
    page.unroute("**/game/emergency")
    page.on("request", lambda one: "emergency" in one.url and sent.append(one.headers["idempotency-key"]))
    page.goto(f"/admin/?_game={gm.slug}")
    expect(page.locator("#cease-fire-banner")).to_contain_text("Not confirmed by 1 of 1")
    expect(page.locator("#receipts li")).to_contain_text("Strelok")
    expect(page.locator(".unconfirmed")).to_have_count(0)
    assert len({*stalled, *sent}) == 1

    soon = (datetime.now(UTC) + timedelta(seconds=2)).isoformat()
    for text in ("ATTACK", "Lunch"):
        gm.post("timed-messages", {"text": text, "at": soon})
    wait_until(lambda: all(one["heldUp"] for one in gm.get("timeline")["items"]), "both to fall due")
    page.click("#cease-fire-banner >> text=All clear")
    page.locator(".held-up", has_text="ATTACK").get_by_label("Skip").check()
    page.click("#dialog .primary")
    expect(page.locator("#cease-fire-banner")).to_be_hidden()
    wait_until(lambda: gm.get("messages")["count"] == 2, "the message")
    assert gm.get("messages")["items"][0]["text"] == "Lunch"
