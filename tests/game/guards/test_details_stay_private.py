"""Where a player's details must not go besides the routes and snapshots that test_every_route.py walks."""

import logging
from io import BytesIO
from zipfile import ZipFile

from django.core import serializers

from game.files.formats import export
from game.push.tasks import send_pushes
from tests.game.guards.conftest import DETAILS, PERSONAL
from tests.game.push import conftest as pushing
from tests.support.api import ok
from tests.support.crew import Crew
from world.games.actions.cloning import clone_game
from world.models import PlayerDetails
from world.models.purposes import tables

service, subscribe = pushing.service, pushing.subscribe


def test_no_log_event_answer_push_clone_or_game_file_has_them(
    game, gm_api, player, player_api, subscribe, caplog
):
    caplog.set_level(logging.DEBUG)
    phones, marshal = [subscribe(gm_api), subscribe(player_api)], Crew(game, "marshal")
    ok(marshal.patch(f"players/{player.pk}", details=DETAILS))
    assert marshal.patch(f"players/{player.pk}", details={"medical": PERSONAL * 999}).status_code == 422
    ok(player_api.post("sos"))
    send_pushes()
    (call,) = ok(marshal.get("alerts"))["items"]
    assert call["details"]["medical"] == DETAILS["medical"]
    assert phones[0].pushes
    # The second of each comes from the store.
    answers = [marshal.keyed("a").post("players", name="Ann", details=DETAILS) for _again in range(2)]
    answers += [marshal.keyed("b").post(f"alerts/{call['id']}/take") for _again in range(2)]
    assert answers[1]["Idempotent-Replayed"] and answers[3]["Idempotent-Replayed"]
    clone_game(source=game, name="Next", slug="next", starts_at=None)
    assert [row.player.game for row in PlayerDetails.objects.all()] == [game, game]
    archive = ZipFile(BytesIO(export(game, "game.zip")))
    places = {
        "log": caplog.text,
        "pushes": [phone.pushes for phone in phones],
        "stored answers": [ok(answer) for answer in answers],
        "game file": [archive.read(name) for name in archive.namelist()],
        **{model.__name__: serializers.serialize("json", model._base_manager.all()) for model in tables()},
    }
    assert [name for name, content in places.items() if PERSONAL in str(content)] == ["PlayerDetails"]


def test_open_sockets_hear_of_a_change_and_a_call_without_them(game, gm_api, player, player_api, live):
    console = Crew(game, "observer").watch(live)
    pda = live.open(f"game={game.slug}", "/ws/pda/", authorization=f"Bearer {player.token}")
    live.until(lambda: pda.messages)
    ok(gm_api.patch(f"players/{player.pk}", details=DETAILS))
    ok(player_api.post("sos", text="Ankle"))
    live.until(lambda: "Ankle" in str(console.messages) and "Ankle" in str(pda.messages))
    assert PERSONAL not in str([console.messages, pda.messages])
