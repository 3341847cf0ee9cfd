"""The crew, as they come in by their cards."""

from types import SimpleNamespace

from django.test import Client

from tests.support.api import Api
from world.crew.actions import add_member


class Crew(Api):
    """Calls the API with the card's token. `browser` has scanned the card."""

    def __init__(self, game, role, name="Anna"):
        self.member = add_member(game=game, name=name, role=role)
        super().__init__(self.member.token, "/api/admin/")
        self.route = f"crew/{self.member.pk}"
        self.browser = Client()
        self.landing = self.browser.get(self.member.join_path).url

    def watch(self, live):
        cookie = "; ".join(f"{name}={kept.value}" for name, kept in self.browser.cookies.items())
        query = f"game={self.member.game.slug}"
        socket = live.open(query, "/ws/console/", cookie=cookie, origin="http://testserver")
        # The model of a PDA would choke on a console's messages.
        socket.pda = SimpleNamespace(receive=lambda messages: None)
        live.until(lambda: socket.messages or socket.close_code)
        return socket
