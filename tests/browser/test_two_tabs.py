"""What a GM's pages say and do is about the right game, and tells what happened."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_pda import north
from tests.support.server import SPOT

NO_REFERRER = """addEventListener("DOMContentLoaded", () =>
    document.head.insertAdjacentHTML("beforeend", '<meta name="referrer" content="origin">'))"""


@pytest.mark.parametrize("lacking", ["nothing", "the referrer", "the script"])
def test_two_games_in_two_tabs(server, chromium, lacking):
    ours, theirs = server.new_game(), server.new_game()
    ours.post("players", {"name": "Wolf"}), theirs.post("players", {"name": "Wolverine"})
    tab = chromium.admin(server, ours.slug)
    other = tab.context.new_page()
    if lacking == "the referrer":
        tab.context.add_init_script(NO_REFERRER)
    elif lacking == "the script":
        tab.context.route("**/game-links*.js", lambda route: route.abort())
    tab.reload()

    def click(selector):
        other.goto(f"/admin/?_game={theirs.slug}")
        tab.click(selector)

    click(".sections >> text=Scoreboard")
    with tab.expect_download() as download:
        click("a[href*='scores.csv']")
    assert "Wolf" in Path(download.value.path()).read_text()
    tab.goto(f"/admin/world/player/?_game={ours.slug}")
    tab.fill("#searchbar", "Wol")
    click("#changelist-search [type=submit]")
    click(".object-tools .addlink")
    tab.fill("[name=name]", "wolf")
    click("[name=_save]")
    expect(tab.locator(".messagelist .warning")).to_contain_text("already called")
    other.reload(), tab.go_back(), tab.go_back(), tab.reload()
    expect(tab.locator("#result_list tbody th")).to_have_count(2)

    tab.goto(f"/admin/artifacts/artifact/add/?_game={ours.slug}")
    with tab.expect_popup() as opened:
        click("#add_id_type")
    opened.value.fill("[name=name]", "Popped up")
    other.reload()
    opened.value.click("[name=_save]")
    expect(tab.locator("#id_type")).to_contain_text("Popped up")
    tab.reload()
    expect(tab.locator("#id_type")).to_contain_text("Popped up")


def test_a_press_out_of_range_leaves_a_row_and_a_gift_is_announced(server, chromium):
    gm = server.new_game()
    artifact, player = gm.spawn(**north(300)), gm.new_player()
    phone = chromium.phone(player.join_url, SPOT, service_workers="block")
    expect(phone.page.locator("#detector-hint")).to_contain_text("Head for a circle")
    phone.press()
    expect(phone.notices).to_have_text("You are too far away. Get closer.")
    phone.let_go()
    page = chromium.admin(server, gm.slug)
    page.goto(f"/admin/world/player/{player.id}/change/")
    expect(page.locator(".attempts")).to_contain_text("Too far away")

    bag = f"players/{player.id}/inventory"
    entry = gm.post(bag, {"itemId": artifact["typeId"]})
    expect(phone.notices).to_contain_text("is in your bag.")
    # With a socket that never speaks, the PDA polls.
    phone.page.route_web_socket("**/ws/**", lambda socket: None)
    phone.page.reload()
    expect(phone.page.locator("#bag-count")).to_contain_text("1/")
    assert gm.request("DELETE", f"{bag}/{entry['id']}").is_success
    expect(phone.notices).to_contain_text("is no longer in your bag.")


def test_cards_keep_their_size_under_a_long_name(server, chromium):
    gm = server.new_game()
    gm.call("PATCH", "game", {"emergencyPhone": "+49 170 1234567"})
    for name in ("Al", "W" * 20, "W" * 50, "W" * 100, "Maximiliane von Hohenzollern " * 3 + "Sigmaringen"):
        gm.post("players", {"name": name})
    page = chromium.admin(server, gm.slug)
    page.goto("/admin/check-in/cards/")
    page.emulate_media(media="print")
    sizes = "cards => cards.map(card => `${card.scrollWidth}x${card.scrollHeight}`)"
    assert len(set(page.locator(".card").evaluate_all(sizes))) == 1
