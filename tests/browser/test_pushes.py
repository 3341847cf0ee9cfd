import json

from playwright.sync_api import expect

from tests.support.browser import MARKUP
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
