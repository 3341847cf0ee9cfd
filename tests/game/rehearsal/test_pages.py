import fcntl
import sys

import pytest

from game.rehearsal import runs
from game.rehearsal.report import rehearse
from tests.support.admin import Admin, page_of
from tests.support.clock import after, iso
from tests.support.factories import make_artifact, make_player, make_quest
from tests.support.services import wait_until

PAGE = "/admin/rehearsal/"
ASKED = {"players": 200, "hours": 24, "seed": 1}


@pytest.fixture
def admin(game, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return Admin(game)


def test_a_quest_is_flagged_for_the_real_players_and_event(game, gm_api, admin, clock):
    page = page_of(make_quest(game))
    assert "that length is assumed" in admin.text(page)
    make_artifact(game, respawn_enabled=True)
    gm_api.configure(endsAt=iso(after(hours=2)))
    assert "impossible" not in admin.text(page)
    for name in "AB":
        make_player(game, name)
    assert "Not all 2 players can finish this quest in 2 h" in admin.text(page)
    assert "needs at least 2 such spawns" in admin.text(page)


def test_a_crash_is_shown_and_blocks_nothing(game, admin, monkeypatch):
    monkeypatch.setattr(runs, "CHILD", (sys.executable, "-c", "raise SystemExit(1)"))
    for seed in (1, 2):
        admin.post(PAGE, {**ASKED, "seed": seed})
        wait_until(lambda: runs.latest(game.pk)["state"] == "stopped", "the process to end")
        assert runs.latest(game.pk)["asked"]["seed"] == seed
    assert "stopped at 0%" in admin.text(PAGE)


def test_one_at_a_time_with_progress_and_then_a_report(game, admin):
    make_quest(game, {"<b>Moon": 3}, title="<b>Title")
    run = {"asked": ASKED, "at": iso(after()), "start": after().isoformat(), "percent": 40}
    runs.folder_of(game.pk).mkdir(parents=True)
    runs.write(game.pk, run)
    with (runs.folder_of(game.pk) / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        text = admin.post(PAGE, ASKED, follow=True).content.decode()
    assert "running already" in text
    assert "Rehearsing: 40%" in text
    runs.write(game.pk, {**run, "report": rehearse(game, **ASKED)})
    text = admin.text(PAGE)
    assert "Collect 3 &lt;b&gt;Moon needs a spawn" in text
    assert "<b>Title" not in text


def test_bad_numbers_start_nothing(game, admin):
    assert "Hours must be a number" in admin.post(PAGE, {**ASKED, "hours": 0}).content.decode()
    assert runs.latest(game.pk) == {}
