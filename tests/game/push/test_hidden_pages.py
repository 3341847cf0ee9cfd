import pytest

from game.pda import open_sockets
from game.push import presence


def tell(live, socket, hidden):
    """Returns once the server has read it: frames are read in order, and the second is answered."""
    errors = len(socket.heard("error"))
    socket.send({"type": "visibility", "hidden": hidden})
    socket.send({"type": "unknown"})
    live.until(lambda: any("Unknown" in one["message"] for one in socket.heard("error")[errors:]))


def test_a_hidden_page_is_pushed_to_before_any_batch(phone, player, live, say):
    socket = live.join(player)
    presence.here.save_presence()
    tell(live, socket, True)
    say("pocketed")
    tell(live, socket, False)
    say("in view")
    assert phone.bodies() == ["pocketed"]


def test_a_hidden_page_does_not_hide_another(phone, player, live, say):
    hidden, _shown = live.join(player), live.join(player)
    tell(live, hidden, True)
    tell(live, hidden, True)
    hidden.hang_up()
    live.until(hidden._task.done)
    say("in view")
    assert phone.pushes == []


@pytest.mark.parametrize("hidden", [None, "true", 1])
def test_only_true_or_false_is_taken(service, player, live, hidden):
    socket = live.join(player)
    tell(live, socket, hidden)
    assert socket.heard("error")[0]["message"] == "hidden: must be true or false"
    assert presence.here.players() == {player.pk}


def test_a_message_waits_for_another_processes_batch(phone, player, clock, say):
    other = open_sockets.OpenSockets()
    register = presence.Register(other)
    other.opened(player.pk)
    register.save_presence()
    other.closed(player.pk)
    say("pocketed")
    clock.shift(seconds=2)
    register.save_presence()
    say()
    say()
    assert phone.bodies() == ["pocketed"]


def test_a_stream_of_news_does_not_hold_up_the_absent(phone, rival_api, subscribe, clock, say):
    watching, other = subscribe(rival_api), open_sockets.OpenSockets()
    other.opened(rival_api.player.pk)
    presence.Register(other).save_presence()
    for text in "1234":
        say(text)
        clock.shift(seconds=2)
    assert (phone.bodies(), watching.pushes) == (["1", "2"], [])
