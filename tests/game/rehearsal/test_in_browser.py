from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import Chromium
from tests.support.migrated import migrated_folder
from tests.support.server import Server

pytestmark = pytest.mark.slow


def test_a_gm_rehearses_the_demo(tmp_path):
    with Server(migrated_folder(tmp_path)).start("--demo") as server, closing(Chromium()) as chromium:
        page = chromium.admin(server)
        page.get_by_role("link", name="Rehearsal").click()
        page.get_by_label("Players").fill("200")
        page.get_by_role("button", name="Rehearse").click()
        # It gives way to whatever else the machine is doing.
        expect(page.get_by_role("heading", name="Supply against demand")).to_be_visible(timeout=120_000)
        expect(page.locator("#verdict")).to_contain_text("Players: 200")
        page.screenshot(path=tmp_path / "rehearsal.png", full_page=True)
        assert chromium.script_errors == []
