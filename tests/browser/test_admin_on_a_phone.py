from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.migrated import migrated_folder
from tests.support.server import Server

FITS = """() => [document.documentElement, ...document.querySelectorAll(".results")]
    .every((box) => box.scrollWidth <= box.clientWidth)"""


def test_every_list_fits_and_spawns_are_edited_together(tmp_path, chromium):
    with Server(migrated_folder(tmp_path)) as server:
        page = chromium.admin(server.start("--demo"), **PHONE)
        page.goto("/admin/set-up/")
        lists = page.locator("#content-main th a").evaluate_all("links => links.map((link) => link.href)")
        assert len(lists) > 10
        for address in lists:
            page.goto(address)
            assert page.evaluate(FITS), address

        page.goto("/admin/artifacts/artifact/")
        page.check("#action-toggle")
        page.select_option("[name=action]", "edit_selected")
        page.click("[name=index]")
        page.get_by_label("Respawn").select_option("slow")
        page.click("[name=apply]")
        expect(page.locator(".messagelist")).to_contain_text("Edited: ")
