"""An evening with no signal, and a few bad minutes of it at base camp."""

from itertools import count

from playwright.sync_api import expect

from tests.browser.test_forest import wait_until_ready_for_offline
from tests.support.migrated import migrated_folder
from tests.support.server import SPOT, Server
from tests.support.services import wait_until

OWN_FINDS = 20


def scan(phone, tags):
    waiting = phone.page.locator("#view-outbox")
    for tag in tags:
        phone.page.evaluate("(code) => { location.hash = `tag=${code}`; }", tag["code"])
        expect(waiting).to_contain_text(tag["code"])


def link_in_fits(phone):
    """One request in seven never arrives, and the answer to another is lost."""
    numbers = count(1)

    def carry(route):
        trouble = next(numbers) % 7
        if trouble == 3:
            route.fetch()
        route.abort() if trouble in (3, 6) else route.continue_()

    phone.page.context.route("**/api/tags/claim", carry)
    phone.page.context.set_offline(False)


def test_each_thing_has_one_owner_and_both_phones_are_told_the_truth(tmp_path, chromium):
    with Server(migrated_folder(tmp_path)).start() as server:
        gm = server.new_game(holdSeconds=1, offlinePickups=True, inventorySlots=50)
        gm.spawn("Moonlight")

        def tags(name, count):
            return gm.post("tags", {"itemId": gm.artifact_type(name)["id"], "count": count})["items"]

        contested, players = tags("Dossier", 1), [gm.new_player(name) for name in ("Strelok", "Fang")]
        own = [tags(f"Bolt of {player.name}", OWN_FINDS) for player in players]
        phones = [chromium.phone(player.join_url, SPOT) for player in players]
        for phone, finds in zip(phones, own, strict=True):
            wait_until_ready_for_offline(phone)
            phone.page.context.set_offline(True)
            phone.page.reload()
            phone.walk_to(SPOT)
            phone.extract()
            scan(phone, contested + finds)
            phone.page.reload()
            expect(phone.page.locator("#outbox-count")).to_have_text(str(OWN_FINDS + 2))
            expect(phone.page.locator("#bag-count")).to_have_text("0/50")

        for phone in phones:
            link_in_fits(phone)
        for phone in phones:
            expect(phone.page.locator("#outbox-count")).not_to_have_text(str(OWN_FINDS + 2))
        for phone in phones:
            phone.page.context.set_offline(True)
            phone.page.context.unroute_all(behavior="ignoreErrors")
        server.kill()
        assert all(phone.page.inner_text("#outbox-count") for phone in phones), "something must still wait"
        for phone in phones:
            phone.page.context.set_offline(False)
        server.start()
        for phone in phones:
            wait_until(lambda phone=phone: not phone.page.inner_text("#outbox-count"), "the outbox to empty")

        bags = [player.bag() for player in players]
        for name in ("Moonlight", "Dossier"):
            assert sorted(bag.count(name) for bag in bags) == [0, 1]
        for phone, player, rival, bag in zip(phones, players, players[::-1], bags, strict=True):
            assert bag.count(f"Bolt of {player.name}") == OWN_FINDS
            outbox = phone.open("outbox")
            expect(outbox.locator("[data-status=completed]")).to_have_count(len(bag))
            lost = [f"{rival.name} got it first."] * (OWN_FINDS + 2 - len(bag))
            expect(outbox.locator("[data-status=refused] p")).to_have_text(lost)
            expect(phone.page.locator("#bag-count")).to_have_text(f"{len(bag)}/50")
        assert "in order" in server.command("audit").stdout
