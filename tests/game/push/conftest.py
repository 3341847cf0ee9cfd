import pytest

from game.pda import open_sockets
from game.push import presence
from game.push.tasks import send_pushes
from tests.game.live.conftest import live  # noqa: F401
from tests.game.push.service import PushService
from tests.support.api import ok
from world.messages.actions.messages import send_message


@pytest.fixture
def service(settings, tmp_path, monkeypatch):
    """The only service that is allowed, so that nothing can leave this machine."""
    with PushService(tmp_path) as service:
        settings.PUSH_SERVICES, settings.DATA_DIR = [service.host], tmp_path
        monkeypatch.setenv("SSL_CERT_FILE", str(service.certificate))
        monkeypatch.setattr(open_sockets, "here", open_sockets.OpenSockets())
        monkeypatch.setattr(presence, "here", presence.Register(open_sockets.here))
        yield service
        service.shutdown()


@pytest.fixture
def subscribe(clock, service):
    def subscribe(api):
        browser = service.new_browser(ok(api.get("push/key"))["publicKey"])
        ok(api.post("push/subscribe", **browser.to_json()))
        return browser

    return subscribe


@pytest.fixture
def phone(subscribe, player_api):
    return subscribe(player_api)


@pytest.fixture
def say(game):
    def say(*texts, to=None):
        for text in texts:
            send_message(game=game, text=text, player=to)
        send_pushes()

    return say
