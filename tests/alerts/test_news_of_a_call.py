import csv
import io

from alerts.models import Alert
from alerts.surfaces import unclosed
from tests.support.api import ok, refusal
from tests.support.clock import after, iso


def loud():
    return [row["needsAttention"] for row in unclosed(Alert.objects.all())]


def test_new_words_are_kept_and_sound_until_they_are_seen(clock, gm_api, player_api):
    route = f"alerts/{ok(player_api.post('sos', text='Ankle'))['id']}"
    ok(gm_api.post(f"{route}/take"))
    assert loud() == [False]
    clock.shift(minutes=1)
    for _ in range(2):
        assert ok(player_api.post("sos", text="Now bleeding"))["unseen"]
    # These presses were on their way while the caller wrote.
    assert refusal(gm_api.post(f"{route}/close", updatesSeen=1)) == "ALERT_UPDATED"
    ok(gm_api.post(f"{route}/take", updatesSeen=1))
    assert loud() == [True]
    alert = ok(gm_api.post(f"{route}/take", updatesSeen=2))
    assert alert["updates"] == [
        {"text": "Ankle", "at": iso(after())},
        {"text": "Now bleeding", "at": iso(after(minutes=1))},
    ]
    assert (loud(), alert["takenAt"], player_api.me()["sos"]["unseen"]) == ([False], iso(after()), False)


def test_a_withdrawal_shows_only_if_someone_had_taken_the_call(gm_api, player_api):
    ok(player_api.post("sos"))
    ok(player_api.post("sos/cancel"))
    assert loud() == []
    route = f"alerts/{ok(player_api.post('sos'))['id']}"
    ok(gm_api.post(f"{route}/take"))
    ok(player_api.post("sos/cancel"))
    assert loud() == [True]
    assert ok(gm_api.post(f"{route}/close"))["closedBy"] is None
    assert loud() == []


def test_closed_calls_are_listed_for_a_report(clock, admin_client, gm_api, player_api):
    assert "/admin/calls/" not in admin_client.get("/admin/scores/").text
    route = f"alerts/{ok(player_api.post('sos', text='<b>=Ankle'))['id']}"
    clock.shift(minutes=1)
    name = ok(gm_api.post(f"{route}/take"))["takenBy"]
    clock.shift(minutes=9)
    ok(gm_api.post(f"{route}/close"))
    assert "/admin/calls/" in admin_client.get("/admin/scores/").text
    page = admin_client.get("/admin/calls/").text
    assert "&lt;b&gt;=Ankle" in page
    assert f"Taken by {name}" in page
    (row,) = csv.DictReader(io.StringIO(admin_client.get("/admin/calls.csv").text))
    assert (row["Taken by"], row["Closed by"]) == (name, name)
    assert [row[column][14:19] for column in ("Called", "Taken at", "Closed at")] == [
        "00:00",
        "01:00",
        "10:00",
    ]
