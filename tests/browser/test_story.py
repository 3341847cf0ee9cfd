import re

from playwright.sync_api import expect

from tests.browser.test_scanner import CAMERA
from tests.support.browser import MARKUP
from tests.support.holds import hold_kept_open
from tests.support.migrated import migrated_folder
from tests.support.server import Server
from tests.support.services import wait_until
from world.geo.geometry import Place, distance, travel


def test_from_the_spawn_form_to_a_finished_quest(chromium, tmp_path):
    with Server(migrated_folder(tmp_path)).start("--demo") as server:
        api, admin = server.game_master("demo"), chromium.admin(server)
        camp = Place(50.123, 30.456)
        links = re.findall(r"http://\S+/join/\S+", server.output)
        hunter, watcher = (chromium.phone(link, travel(camp, 0, 120)._asdict()) for link in links)
        hunter.open("quests").locator("article", has_text="Collect 3 Moonlight").get_by_text("Accept").click()
        hunter.open("map")

        admin.goto("/admin/artifacts/artifact/add/")
        admin.select_option("#id_type", label="Moonlight")
        admin.click("#id_map")
        admin.get_by_label("Enable Respawn").check()
        admin.select_option("#id_preset", "fast")
        admin.get_by_role("button", name="Spawn Artifact").click()
        expect(admin.locator(".messagelist")).to_contain_text("Moonlight")
        artifact = next(one for one in api.get("artifacts")["items"] if one["type"] == "Moonlight")
        origin, places = Place(artifact["latitude"], artifact["longitude"]), set()

        for pickup in (1, 2, 3):
            for phone in (hunter, watcher):
                expect(phone.marker(artifact)).to_have_attribute("data-color", "green")
            hunter.walk_to(artifact)
            with hold_kept_open(hunter.page):
                hunter.press_when_ready()
                for phone in (watcher, hunter):
                    expect(phone.marker(artifact)).to_have_attribute("data-color", "yellow")
            for phone in (hunter, watcher):
                expect(phone.marker(artifact)).to_have_count(0)
            hunter.let_go()
            expect(hunter.page.locator("#bag-count")).to_have_text(f"{pickup}/20")

            # Nothing is settled here: the server's own timer brings it back.
            api.let_time_pass(300)
            wait_until(lambda taken=artifact: api.artifact(taken)["state"] == "hidden")
            artifact = api.artifact(artifact)
            expect(watcher.notices).to_contain_text("New artifact detected!")
            places.add(Place(artifact["latitude"], artifact["longitude"]))

        assert len(places) == 3
        assert all(distance(origin, place) <= 20 for place in places)
        quest = hunter.open("quests").locator("article", has_text="Collect 3 Moonlight")
        expect(quest).to_contain_text("Completed")

        assert server.stop() == 0
        expect(hunter.page.locator("#link-state")).to_have_text("Offline")
        server.start("--demo")
        expect(hunter.page.locator("#link-state")).to_have_text("Live")
        expect(hunter.page.locator("#player-xp")).to_have_text("100 XP")
        assert api.artifact(artifact) == artifact


def test_a_marshal_confirms_by_the_badge_and_the_slower_player_is_told(server, chromium):
    gm = server.new_game()
    first, second = gm.new_player("Strelok"), gm.new_player("Fang")
    winner, loser = (chromium.phone(player.join_url) for player in (first, second))
    task = {"kind": "confirm", "text": MARKUP, "count": 1}
    with winner.page.expect_response("**/api/badge") as badge:
        gm.post("quests", {"title": "Sing", "objectives": [task], "assigned": True, "maxCompletions": 1})
    text = badge.value.json()["text"]
    expect(loser.notices).to_have_text("New quest: Sing")

    winner.page.route("**/api/badge", lambda route: route.abort())
    quest = winner.open("quests").locator("article")
    expect(quest).to_contain_text("1 place left")
    quest.get_by_role("button").click()
    expect(winner.page.locator("#dialog .qr")).to_be_visible()

    console = chromium.admin(server, gm.slug)
    console.evaluate(CAMERA)
    console.click("#scan-player")
    console.evaluate("text => inSight.push(text)", text)
    expect(console.locator("#dialog h2")).to_have_text("Strelok")
    console.locator("#dialog").get_by_role("button", name=f"Confirm: {MARKUP}").click()
    expect(winner.notices).to_contain_text("Quest complete! Sing")
    expect(winner.page.locator("#dialog")).to_be_hidden()
    expect(loser.notices.locator(".loss")).to_contain_text("Quest lost: Sing")
