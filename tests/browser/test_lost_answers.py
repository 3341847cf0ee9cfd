"""The server acts, and its answer never arrives."""

import json
import re

from playwright.sync_api import expect

from tests.browser.test_rooms import CONFIG
from tests.support.server import SPOT


def lose_answers(page, route, count):
    """Returns the key and body of each request, as they come."""
    sent = []

    def handle(call):
        sent.append((call.request.headers["idempotency-key"], call.request.post_data))
        response = call.fetch()
        call.abort() if len(sent) <= count else call.fulfill(response=response)

    page.route(f"**/api/{route}", handle)
    return sent


def test_a_winner_is_never_told_that_they_failed(server, chromium, tmp_path):
    gm = server.new_game(attackCooldownSeconds=0)
    (tmp_path / "rooms.toml").write_text(CONFIG)
    server.command("importfile", "--game", gm.slug, str(tmp_path / "rooms.toml"))
    gm.spawn_point("Dog", hit_points=20)
    phone = chromium.phone(gm.new_player().join_url, SPOT, service_workers="block")
    page = phone.page

    # The PDA gives up on the first blow. The player repeats it from elsewhere, and then kills.
    blows = lose_answers(page, "npcs/attack", 3)
    page.click("#attack")
    expect(phone.notices).to_contain_text("No signal")
    phone.walk_to(SPOT | {"latitude": SPOT["latitude"] + 0.00005})
    expect(page.locator("#npc-facts")).not_to_contain_text(" 0 m")
    with page.expect_response("**/npcs/attack") as repeated:
        page.click("#attack")
    assert (repeated.value.json()["hitPoints"], len(blows), len(set(blows))) == (10, 4, 1)
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.startsWith('unanswered'))")
    kill = lose_answers(page, "npcs/attack", 1)
    page.click("#attack")
    expect(phone.notices).to_contain_text("Dog defeated")
    assert json.loads(kill[1][1])["latitude"] != SPOT["latitude"]

    # An actor's code, which waits in the outbox and goes out by itself.
    actor = chromium.page()
    actor.goto(gm.spawn_point("Bandit", playedByActor=True)["actorUrl"])
    expect(actor.locator("#code")).to_have_text(re.compile(r"^\w{6}$"))
    scanned, codes = (
        f"{server.url}/pda/#kill={actor.inner_text('#code')}",
        lose_answers(page, "npcs/kill-code", 3),
    )
    page.goto("about:blank")
    page.goto(scanned)
    for said in ("waits in your outbox", "Bandit defeated"):
        expect(phone.notices).to_contain_text(said)
    assert (len(codes), len({key for key, _ in codes})) == (4, 1)

    lose_answers(page, "rooms/*/collectibles/*/take", 1)
    phone.open("rooms").get_by_role("button", name="Enter").click()
    page.get_by_role("button", name="Red Mushroom").tap()
    expect(phone.notices).to_contain_text("Red Mushroom is in your bag.")
    expect(page.locator("#bag-count")).to_have_text("1/20")
    expect(page.locator("#player-xp")).to_have_text("14 XP")
    # The socket may have told all this before the repeat is answered.
    page.unroute_all(behavior="ignoreErrors")


def test_the_console_sends_a_message_once(server, chromium):
    gm = server.new_game()
    player, console = gm.new_player(), chromium.admin(server, gm.slug)
    sent = lose_answers(console, "admin/messages", 1)
    console.click("#message-all")
    console.get_by_role("textbox", name="Message to all players").fill("Lunch")
    with console.expect_response("**/api/admin/messages"):
        console.get_by_role("button", name="Send").click()
    assert (len(sent), len(player.get("me")["messages"])) == (2, 1)
