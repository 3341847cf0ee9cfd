"""The PDA's scanner: photos read by the server, a live camera, and typing."""

from base64 import b64encode

from playwright.sync_api import expect

from tests.browser.test_forest import wait_until_ready_for_offline
from tests.support.browser import MARKUP
from tests.support.photos import photo_of
from tests.support.server import SPOT

CAMERA = """() => {
  window.inSight = [];
  window.BarcodeDetector = class {
    static getSupportedFormats = async () => ["qr_code"];
    detect = async () => inSight.map((rawValue) => ({ rawValue }));
  };
  navigator.mediaDevices.getUserMedia = async () => {
    if (window.isRefused) throw new DOMException("", "NotAllowedError");
    const canvas = document.createElement("canvas");
    setInterval(() => canvas.getContext("2d").fillRect(0, 0, 99, 99), 50);
    return (window.stream = canvas.captureStream());
  };
}"""


def photograph(page, text):
    page.click("#scan")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Take a photo").click()
    jpeg = photo_of(text, size=(2400, 1800))
    chooser.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": jpeg})


def test_photos_wait_for_signal_and_keep_their_time(server, chromium):
    gm = server.new_game()
    (tag,) = gm.post("tags", {"xp": 7, "text": MARKUP})["items"]
    phone = chromium.phone(gm.new_player().join_url, SPOT)
    page = phone.page
    page.context.add_init_script("delete window.BarcodeDetector")
    wait_until_ready_for_offline(phone)
    page.context.set_offline(True)
    page.reload()
    for count, text in enumerate([None, tag["url"]], 1):
        photograph(page, text)
        expect(page.locator("#banners")).to_contain_text(f"Photos that wait: {count}")
    page.reload()
    expect(phone.open("more").locator("#waiting-photos p")).to_have_count(2)
    outbox = phone.open("outbox")
    expect(outbox).to_contain_text("Photos that wait: 2")
    expect(outbox).not_to_contain_text("Everything has been sent")
    expect(page.locator("#player-xp")).to_have_text("0 XP")
    page.context.set_offline(False)
    expect(phone.notices).to_contain_text("No QR code was found in this photo.")
    expect(page.locator("#player-xp")).to_have_text("7 XP")
    expect(page.locator("#waiting-photos")).to_be_hidden()
    expect(outbox).to_contain_text("Everything has been sent")
    expect(outbox.locator("[data-status=refused]")).to_contain_text("No QR code was found")
    expect(outbox.locator("[data-status=completed]")).to_contain_text("Photo taken at")
    (claim,) = gm.get("tags")["items"][0]["claims"]
    assert claim["claimedAt"] < claim["arrivedAt"]
    page.reload()
    expect(phone.open("more").locator("#clues p")).to_have_text(MARKUP)


def test_the_live_camera_the_camera_app_and_typing(server, chromium):
    gm = server.new_game()
    phone = chromium.phone(gm.new_player().join_url, SPOT)
    page, dialog = phone.page, phone.page.locator("#dialog")
    expect(page.locator("#scan")).to_be_hidden()
    filmed, opened, typed = gm.post("tags", {"xp": 5, "count": 3})["items"]
    page.evaluate(CAMERA)
    page.click("#scan")
    expect(dialog.get_by_role("button", name="Take a photo")).to_be_visible()
    page.evaluate("inSight = ['https://elsewhere.test/#tag=1']")
    expect(dialog).to_contain_text("not one that the PDA can use")
    page.evaluate("url => inSight = [url]", filmed["url"])
    expect(page.locator("#player-xp")).to_have_text("5 XP")
    page.wait_for_function("() => !stream.active")
    page.goto(opened["url"])
    expect(page.locator("#player-xp")).to_have_text("10 XP")

    wait_until_ready_for_offline(phone)
    page.evaluate(CAMERA)
    page.evaluate("isRefused = true")
    page.context.set_offline(True)
    page.click("#scan")
    expect(dialog).to_contain_text("The camera is not allowed.")
    dialog.get_by_role("button", name="Type a tag's code").click()
    box, slip = dialog.get_by_role("textbox"), ("3" if typed["code"][0] == "2" else "2") + typed["code"][1:]
    box.fill(slip)
    box.press("Enter")
    expect(dialog).to_contain_text("has a slip in it")
    expect(box).to_have_value(slip)
    box.fill(typed["code"].lower().replace("-", " "))
    box.press("Enter")
    expect(phone.notices).to_contain_text("does not count yet")
    page.context.set_offline(False)
    expect(page.locator("#player-xp")).to_have_text("15 XP")


def test_a_photo_may_be_larger_than_other_requests(server):
    player = server.new_game().new_player()
    padded = b64encode(photo_of("Moonlight") + bytes(300_000)).decode()
    assert player.post("scan", {"photo": padded}) == {"texts": ["Moonlight"]}
    assert player.request("POST", "scan", {"photo": padded * 2}).status_code == 413
