from playwright.sync_api import expect

from tests.support.browser import MARKUP


def test_the_console_shows_which_tags_are_still_out(server, chromium):
    gm = server.new_game()
    console = chromium.admin(server, gm.slug)
    opener = console.locator("#tags-out")
    expect(opener).to_be_attached()
    expect(opener).to_be_hidden()
    first, *_rest = gm.call("POST", "tags", {"count": 3, "note": MARKUP, "xp": 5})["items"]
    expect(opener).to_have_text("Tags out: 3")
    opener.click()
    gm.new_player().call("POST", "tags/claim", {"code": first["code"]})
    expect(console.locator("#tag-list")).to_contain_text(f"Taken (1)Tag 1{MARKUP} · 5 XP · Found by Strelok")
    console.locator("#tag-list").get_by_text("Tag 2").click()
    console.locator("#details").get_by_text("Void it").click()
    console.locator("#dialog").get_by_text("Void it").click()
    expect(opener).to_have_text("Tags out: 1")
