from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from tests.spawns.test_combat import make_point
from tests.support.api import invalid_fields, ok
from tests.support.clock import START, after, iso
from world.actions.joining import INBOX_MIGRATION
from world.messages.actions.messages import send_message
from world.models import Game, LastPosition
from world.players.actions import revoke_access


def send(gm_api, text="Lunch", **fields):
    return ok(gm_api.post("messages", text=text, **fields))["id"]


def inbox(api, field):
    return [message[field] for message in ok(api.get("messages"))["items"]]


def test_the_inbox_holds_all_of_a_players_messages_newest_first(clock, gm_api, player_api, rival_api):
    for text in "123456":
        send(gm_api, text)
    send(gm_api, "Not yours", playerId=str(rival_api.player.pk))
    last = send(gm_api, "7", playerId=str(player_api.player.pk), urgent=True)
    shown = {"id": last, "text": "7", "urgent": True, "sentAt": iso(START)}
    assert inbox(player_api, "text") == list("7654321")
    assert ok(player_api.get("messages"))["items"][0] == shown | {
        "read": False,
        "early": False,
        "replies": [],
    }
    assert player_api.me()["messages"][4:] == [shown]
    assert gm_api.game.events.latest("number").data == {"notice": "7", "urgent": True, "to": "Strelok"}
    assert invalid_fields(gm_api.post("messages", text="Stop", urgent="yes")) == {"urgent"}


def test_what_was_sent_before_the_first_visit_is_early(clock, gm_api, player_api):
    send(gm_api)
    clock.shift(seconds=1)
    Client().get(player_api.player.join_path, follow=True)
    send(gm_api)
    clock.shift(seconds=1)
    player_api.me()
    assert inbox(player_api, "early") == [False, True]


def test_someone_who_played_before_an_upgrade_misses_nothing_sent_since(clock, gm_api, player_api):
    LastPosition.objects.create(player=player_api.player, latitude=1, longitude=1, accuracy=5, at=START)
    send(gm_api)
    MigrationRecorder.Migration.objects.filter(**INBOX_MIGRATION).update(applied=after(minutes=1))
    clock.shift(minutes=2)
    send(gm_api)
    clock.shift(minutes=2)
    assert inbox(player_api, "early") == [False, True]


def test_a_receipt_counts_once_at_any_time_and_leaves_no_event(
    game, gm_api, player_api, rival_api, new_player_api
):
    revoke_access(player=new_player_api().player)
    message, events = send(gm_api), game.events.count()
    Game.objects.update(paused_at=START, ended_at=START)
    for _ in range(2):
        ok(player_api.post(f"messages/{message}/read"))
    receipts = ok(gm_api.get(f"messages/{message}"))
    assert receipts["unread"] == [{"id": str(rival_api.player.pk), "name": "Fang"}]
    assert (receipts["readCount"], inbox(gm_api, "unreadCount"), game.events.count()) == (1, [1], events)
    assert (inbox(player_api, "read"), inbox(rival_api, "read")) == ([True], [False])


def test_anothers_message_is_not_found(gm_api, other_game, player_api, rival_api):
    private = send(gm_api, playerId=str(rival_api.player.pk))
    foreign = send_message(game=other_game, text="Elsewhere").pk
    for message in (private, foreign, 10**30):
        assert player_api.post(f"messages/{message}/read").status_code == 404
    assert gm_api.get(f"messages/{foreign}").status_code == 404
    assert [one["name"] for one in ok(gm_api.get(f"messages/{private}"))["unread"]] == ["Fang"]


def test_an_actor_gets_broadcasts_warnings_and_the_end(clock, game, gm_api, player):
    life = f"{make_point(game, played_by_actor=True).actor_path}life"
    send(gm_api, "Stop", urgent=True), send(gm_api, "Private", playerId=str(player.pk))
    ok(gm_api.post("emissions", warningSeconds=60))
    shown = Client().get(life).json()
    assert [(one["text"], one["urgent"]) for one in shown["messages"]] == [("Stop", True)]
    assert (shown["game"]["emissionAt"], shown["ended"]) == (after(seconds=60).isoformat(), False)
    Game.objects.update(ended_at=START)
    assert Client().get(life).json()["ended"]
