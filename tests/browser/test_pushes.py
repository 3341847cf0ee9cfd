import json

from playwright.sync_api import expect

from tests.support.browser import MARKUP, pda_module
from tests.support.server import SPOT
from tests.support.services import wait_until

PRESENT = "from game.push.models import Presence; print(*Presence.objects.all())"
HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  const said = [];
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (frame) { said.push(frame); send.call(this, frame); };
  document.dispatchEvent(new Event("visibilitychange"));
  return [...said];
}"""


# The browser's side of a push service. No push is sent, since the games here have no news.
STAND_IN = """
Notification.requestPermission = async () => "granted";
PushManager.prototype.getSubscription = async () => {
  if (!localStorage.held) return null;
  const { key, endpoint } = JSON.parse(localStorage.held);
  const bytes = Uint8Array.from(atob(key.replace(/-/g, "+").replace(/_/g, "/")), (one) => one.charCodeAt(0));
  return {
    endpoint,
    options: { applicationServerKey: bytes.buffer },
    toJSON: () => ({ endpoint }),
    unsubscribe: async () => delete localStorage.held,
  };
};
PushManager.prototype.subscribe = async function ({ applicationServerKey: key }) {
  if (localStorage.held || localStorage.refuses) throw new DOMException("", "InvalidStateError");
  localStorage.held = JSON.stringify({ key, endpoint: `https://push.test/${key}` });
  return this.getSubscription();
};
"""


class StandInServer:
    """Answers the page's push routes, with a key that the test changes."""

    def __init__(self, page):
        self.key, self.endpoints = "AAAA", set()
        page.add_init_script(STAND_IN)
        page.context.route("**/api/**/push/*", self.answer)
        page.context.route("**/api/push/*", self.answer)
        page.reload()

    def answer(self, route):
        verb = route.request.url.rpartition("/")[2]
        if verb != "key":
            change = self.endpoints.add if verb == "subscribe" else self.endpoints.discard
            change(route.request.post_data_json["endpoint"])
        route.fulfill(json={"ok": True, "publicKey": self.key})


def test_the_console_subscribes_anew_for_a_new_key_or_says_that_it_cannot(server, chromium):
    console = chromium.admin(server, server.new_game().slug)
    pushes, button = StandInServer(console), console.locator("#notify-device")
    button.click()
    expect(button).to_have_text("Stop notifying this device")
    pushes.key = "BB-_"
    console.reload()
    expect(button).to_have_text("Stop notifying this device")
    assert pushes.endpoints == {"https://push.test/BB-_"}
    pushes.key = "CCCC"
    console.evaluate("localStorage.refuses = 'yes'")
    console.reload()
    expect(console.locator("#warnings")).to_contain_text("This device is no longer notified")
    expect(button).to_have_text("Notify this device")
    console.evaluate("delete window.PushManager; navigator.standalone = false")
    button.click()
    expect(console.locator("#dialog")).to_contain_text("Add to Home Screen")


def test_the_pda_subscribes_anew_for_a_new_key(server, chromium):
    phone = chromium.phone(server.new_game().new_player().join_url, SPOT)
    page = phone.page
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    pushes = StandInServer(page)
    phone.open("more")
    with page.expect_response("**/push/subscribe"):
        page.click("#push")
    wait_until(
        lambda: page.evaluate(pda_module("pda/device/push.js") + ".then((push) => push.isPushOn())"), "on"
    )
    pushes.key = "BB-_"
    with page.expect_response("**/push/subscribe"):
        page.reload()
    expect(page.locator("#push")).to_be_checked()
    assert pushes.endpoints == {"https://push.test/BB-_"}


def test_a_page_says_at_once_that_it_is_hidden(server, chromium):
    player = server.new_game().new_player()
    phone = chromium.phone(player.join_url, SPOT)

    def is_present():
        return player.id in server.python(PRESENT)

    wait_until(is_present, "the open page to count")
    assert {"type": "visibility", "hidden": True} in map(json.loads, phone.page.evaluate(HIDE))
    wait_until(lambda: not is_present(), "the hidden page to stop counting")


def test_the_console_warns_of_refused_pushes(server, chromium):
    gm = server.new_game()
    player = gm.new_player(MARKUP)
    server.python(
        "from django.utils import timezone; from game.push.models import Refusal\n"
        f"Refusal.objects.create(player_id={player.id!r}, service='web.push.apple.com', at=timezone.now(),"
        " status=403, reason='BadJwtToken')"
    )
    console = chromium.admin(server, gm.slug)
    expect(console.locator("#warnings")).to_contain_text(f"do not reach {MARKUP}. web.push.apple.com refused")
    console.goto(f"/admin/world/player/{player.id}/change/")
    expect(console.locator("#push-refusals")).to_contain_text("403 BadJwtToken")
