from playwright.sync_api import expect

from tests.support.areas import box
from tests.support.server import SPOT
from world.geo.geometry import Place, travel

HERE = Place(**SPOT)


def test_a_hidden_anomaly_warns_and_kills_and_the_dead_are_looted_and_sent_to_a_base(server, chromium):
    gm = server.new_game(startingMoney=100, currencyName="RU")
    player, looter, far = gm.new_player("Strelok"), gm.new_player("Fang"), travel(HERE, 0, 300)
    hidden = {"kind": "anomaly", "name": "Burner", "visible": False, "dosePerMinute": 1}
    anomaly = gm.post("hazards", hidden | {"geometry": box(-50, -50, 50, 50, around=HERE)})
    gm.post("hazards", {"kind": "base", "name": "Outpost", "geometry": box(-20, -20, 20, 20, around=far)})
    phone = chromium.phone(player.join_url, SPOT)
    page, death = phone.page, phone.page.locator("#death")
    expect(page.locator("#dose")).to_contain_text("In an anomaly")
    expect(page.locator(".hazard-anomaly")).to_have_count(0)

    gm.call("PATCH", f"hazards/{anomaly['id']}", {"dosePerMinute": 6000})
    expect(death).to_contain_text("the dose was too high")
    expect(death).to_contain_text("Outpost: 300 m north")
    looter.post("life/loot", {"code": death.locator(".button b").inner_text()})
    expect(phone.notices).to_contain_text("Fang looted you and took: 10 RU")


def test_a_hit_with_no_signal_arrives_later_and_an_emission_points_to_the_shelter(server, chromium):
    gm = server.new_game()
    player, near = gm.new_player(), travel(HERE, 90, 100)
    gm.post("hazards", {"kind": "shelter", "name": "Bunker", "geometry": box(-20, -20, 20, 20, around=near)})
    phone = chromium.phone(player.join_url, SPOT)
    page, death = phone.page, phone.page.locator("#death")
    page.context.set_offline(True)
    page.click("#hit")
    page.locator("#dialog").get_by_role("button", name="I'm hit").click()
    expect(death).to_contain_text("Not confirmed yet")
    page.context.set_offline(False)
    expect(death).not_to_contain_text("Not confirmed yet")
    expect(death).to_contain_text("You are dead: you were hit")

    gm.post(f"players/{player.id}/revive")
    expect(death).to_be_hidden()
    gm.post("emissions", {"warningSeconds": 300, "deadly": True})
    expect(page.locator("#shelter")).to_contain_text("m east")
