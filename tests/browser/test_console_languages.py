from playwright.sync_api import expect


def test_the_console_and_its_feed_speak_the_browsers_language(server, chromium):
    gm = server.new_game()
    page = chromium.admin(server, gm.slug, locale="de-DE")
    page.goto("/admin/")
    gm.new_player()
    expect(page.locator("#feed")).to_contain_text("Spieler hinzugefügt")
    page.click("#pause")
    expect(page.locator("#dialog")).to_contain_text("Spiel pausieren?")
