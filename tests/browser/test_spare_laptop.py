"""The laptop dies in mid-game. Another restores the stick's newest backup, and takes its address."""

import shutil
from contextlib import suppress

from playwright.sync_api import Error, expect

from tests.browser.test_outbox import code_of, scan
from tests.support.migrated import migrated_folder
from tests.support.server import SPOT, Server
from tests.support.services import wait_until
from tests.support.warm_server import WarmServer


def test_phones_and_the_console_carry_on(chromium, tmp_path):
    stick = tmp_path / "stick"
    env = {"ZONEKEEPER_BACKUP_DIR": str(stick)}
    with WarmServer(migrated_folder(tmp_path / "laptop"), env).start() as laptop:
        gm = laptop.new_game()
        points = [gm.spawn_point(name, playedByActor=True) for name in ("Bandit", "Ghoul", "Snork")]
        bandit, ghoul, snork = (code_of(chromium, point) for point in points)
        strelok, fang = gm.new_player(), gm.new_player("Fang")
        card_code = laptop.python("print(Player.objects.get(name='Fang').join_code)")
        early = chromium.phone(strelok.join_url, SPOT)
        answered = strelok.request("POST", "npcs/kill-code", {"code": snork}, key="before the backup")
        console = chromium.admin(laptop, gm.slug)
        expect(console.locator("#warnings")).to_contain_text("The backup disk is unplugged")
        stick.mkdir()
        expect(console.locator("#backup")).to_have_text("Backed up just now.")
        expect(console.locator("#warnings")).to_be_empty()

        # A slow machine would make more backups before it dies.
        (backup,) = stick.glob("automatic-*.zip")
        stick = tmp_path / "stick as it was"
        stick.mkdir()
        shutil.copy(backup, stick)

        # No backup holds this sign-in, this message or this call.
        late = chromium.phone(fang.join_url, SPOT)
        gm.post("messages", {"text": "Lost with the laptop"})
        expect(early.open("inbox")).to_contain_text("Lost with the laptop")
        early.page.click("#sos"), early.page.fill("#sos-text", "Broken leg"), early.page.click("#sos-send")
        expect(early.page.locator("#sos-status")).to_have_text("Sent")
        early.page.click("#sos-close")
        laptop.kill()
        for phone, code in ((early, bandit), (late, ghoul)):
            scan(phone.page, code)
            expect(phone.page.locator("#outbox-count")).to_have_text("1")

        with Server(tmp_path / "spare") as spare:
            spare.port, spare.url, spare.http = laptop.port, laptop.url, laptop.new_client()
            (stick / "holiday.zip").write_bytes(b"no backup")
            assert f"Games: {gm.slug}." in spare.command("restore", stick).stdout
            assert "Password" not in spare.start().output
            for page in (early.page, late.page, console):
                # One that has found the server by itself may be on its way to sign in.
                with suppress(Error):
                    page.evaluate("dispatchEvent(new Event('online'))")

            expect(early.notices).to_contain_text("had to go back")
            expect(console.locator("#warnings")).to_contain_text("may be missing")
            expect(early.open("outbox")).to_contain_text("Bandit defeated")
            (call,) = wait_until(lambda: gm.get("alerts")["items"], "the call to be made again")
            assert call["text"] == "Broken leg"
            gm.post("messages", {"text": "We are back"})
            expect(early.open("inbox")).to_contain_text("We are back")
            expect(console.locator("#feed")).to_contain_text("We are back")

            late.page.fill("[name=code]", card_code)
            late.page.keyboard.press("Enter")
            expect(late.open("outbox")).to_contain_text("Ghoul defeated")

            again = strelok.request("POST", "npcs/kill-code", {"code": snork}, key="before the backup")
            assert (again.status_code, again.json()) == (200, answered.json())
            assert [one.get("me")["player"]["xp"] for one in (strelok, fang)] == [14, 7]
            assert spare.command("audit").stdout == f"{gm.slug}: in order.\n"
