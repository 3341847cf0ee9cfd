from playwright.sync_api import expect

from tests.support.server import SPOT
from tests.support.services import wait_until


def test_a_treatment_with_both_phones_out_of_signal(server, chromium):
    gm = server.new_game()
    gm.call("PATCH", "game", {"bleedOutSeconds": 120, "treatSeconds": 1})
    team = gm.post("teams", {"name": "Duty"})["id"]
    medkit = gm.post("artifact-types", {"name": "Medkit", "treatsWounds": True})["id"]
    anna, doc = gm.new_player("Anna"), gm.new_player("Doc")
    for player in (anna, doc):
        gm.call("PATCH", f"players/{player.id}", {"teamId": team})
    for _twice in range(2):
        gm.post(f"players/{doc.id}/inventory", {"itemId": medkit})
    patient, medic = (chromium.phone(one.join_url, SPOT) for one in (anna, doc))
    wound = patient.page.locator("#wound")

    def hit():
        patient.page.click("#hit")
        expect(patient.page.locator("#dialog")).to_contain_text("die in 2:00 unless a teammate treats you")
        patient.page.locator("#dialog .button.danger").click()
        expect(wound).to_contain_text("You bleed out in")

    def type_code(page, code):
        page.locator("#dialog input").fill(code)
        page.locator("#dialog").get_by_role("button", name="Send").click()

    for phone in (patient, medic):
        phone.page.wait_for_function(
            "() => Object.keys(localStorage).some((name) => name.includes('wound codes'))"
        )
        expect(phone.page.locator("#spared")).to_be_attached()
        phone.page.context.set_offline(True)
        expect(phone.page.locator("#link-state")).to_contain_text("Offline")
    hit()
    code = wound.locator(".button b").inner_text()
    medic.page.evaluate("(code) => { location.hash = `treat=${code}`; }", "23"[code[0] == "2"] + code[1:])
    expect(medic.notices).to_contain_text("not a wound code")
    medic.page.evaluate("(code) => { location.hash = `treat=${code}`; }", code)
    expect(medic.page.locator("#dialog")).to_contain_text("Treatment finished")
    wound.get_by_role("button", name="I was treated").click()
    type_code(patient.page, medic.page.locator("#dialog .code-box").inner_text())
    medic.page.locator("#dialog").get_by_role("button", name="Close").click()
    expect(wound).to_be_hidden()
    hit()
    code = wound.locator(".button b").inner_text()

    patient.page.context.set_offline(False)
    wait_until(lambda: gm.count_events("life.wounded") == 2, "the patient's outbox")
    medic.page.context.set_offline(False)
    expect(medic.notices).to_contain_text("You have treated Anna.")
    mates = medic.page.locator("#wounded-teammates")
    expect(mates).to_contain_text("Anna")
    mates.get_by_role("button", name="Treat").click()
    type_code(medic.page, code)
    expect(wound).to_be_hidden()
    expect(mates).to_be_hidden()
    assert (doc.get("me")["inventory"], gm.count_events("life.treated"), gm.count_events("life.died")) == (
        [],
        2,
        0,
    )
    expect(patient.notices).not_to_contain_text("ruled otherwise")
