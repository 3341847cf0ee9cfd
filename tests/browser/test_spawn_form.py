import re

from playwright.sync_api import expect

ADD = "/admin/artifacts/artifact/add/"


def test_presets_and_the_drawn_radius(server, chromium):
    page = chromium.admin(server)
    page.goto(ADD)
    page.click("#id_map")
    expect(page.get_by_label("Delay, minutes")).to_be_hidden()
    expect(page.locator(".place-radius")).to_have_count(0)
    page.get_by_label("Enable Respawn").check()
    expect(page.locator(".place-radius")).to_have_count(1)
    page.select_option("#id_preset", "slow")
    expect(page.get_by_label("Delay, minutes")).to_have_value("120")
    page.get_by_label("Random Radius, meters").fill("0")
    expect(page.locator("#id_preset")).to_have_value("custom")
    page.get_by_role("link", name="Cancel").click()
    expect(page).to_have_url(re.compile(r"/artifact/(\?_game=demo)?$"))


def test_a_pasted_pair_fills_both_boxes(server, chromium):
    page = chromium.admin(server)
    page.goto(ADD)
    page.fill("#id_latitude", "50,1241; 30,4572")
    page.press("#id_latitude", "Tab")
    expect(page.locator("#id_longitude")).to_have_value("30.4572")
    expect(page.locator("#id_latitude")).to_have_value("50.1241")
    expect(page.locator(".place-pin")).to_be_visible()


def test_a_click_past_the_date_line_is_wrapped(server, chromium):
    gm = server.new_game()
    gm.spawn(latitude=0, longitude=179.9999)
    page = chromium.admin(server, gm.slug)
    page.goto(ADD)
    page.click("#id_map", position={"x": 600, "y": 200})
    assert -180 < float(page.input_value("#id_longitude")) < -179


def test_an_untouched_form_in_german_keeps_its_place(server, chromium):
    gm = server.new_game()
    artifact = gm.spawn(latitude=47.12345678, longitude=8.5)
    page = chromium.admin(server, gm.slug, locale="de-DE")
    page.goto(f"/admin/artifacts/artifact/{artifact['id']}/change/")
    expect(page.locator(".place-pin")).to_be_visible()
    page.click("[name=_save]")
    expect(page.locator(".messagelist .success")).to_be_visible()
    assert gm.artifact(artifact) == artifact


def test_the_list_counts_down_and_follows_the_game(server, chromium):
    gm = server.new_game(holdSeconds=0)
    gm.new_player().pick_up(gm.spawn(respawnEnabled=True, respawnDelayMinutes=15))
    page = chromium.admin(server, gm.slug)
    page.goto("/admin/artifacts/artifact/")
    expect(page.locator("td.field-next_respawn")).to_have_text(re.compile(r"in 15 min 14:\d\d"))
    gm.fast_forward(900)
    expect(page.locator("td.field-status")).to_have_text("On the field")
