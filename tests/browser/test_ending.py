from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.server import SPOT


def test_the_end_reaches_the_phone_and_the_projector(server, chromium):
    gm = server.new_game()
    gm.spawn()
    console = chromium.admin(server, gm.slug)
    phone = chromium.phone(gm.post("players", {"name": MARKUP})["joinUrl"], SPOT)
    banners, projector = phone.page.locator("#banners"), console.context.new_page()
    projector.goto(f"/admin/scores/projector/?_game={gm.slug}")
    expect(projector.locator("#rows")).to_contain_text(MARKUP)

    console.get_by_role("button", name="End game").click()
    console.get_by_role("button", name="End the game").click()
    expect(console.locator("#warnings")).to_contain_text("The game is over")
    expect(banners).to_contain_text("rank 1 of 1, with 0 XP")
    expect(phone.page.locator(".controls")).to_contain_text("Game over")
    expect(banners).to_contain_text("This result is provisional.")
    expect(projector.locator("#status")).to_have_text("Results (provisional)", timeout=20_000)
    gm.call("PATCH", "game", {"lateMinutes": 0})
    expect(projector.locator("#status")).to_have_text("Final results", timeout=20_000)

    console.get_by_role("button", name="Reopen game").click()
    console.get_by_role("button", name="Reopen", exact=True).click()
    expect(banners).not_to_contain_text("over")
