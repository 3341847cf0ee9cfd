"""When backups are made and which stay. The archive itself is tested with real servers."""

import errno
import os
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from game import backup_record, disk, health
from game.backups import automatic, known_address, writing
from game.console.overview import describe_health
from world.models import Game, LastPosition

MINUTE = 60
ARCHIVE = b"an archive"


@pytest.fixture(autouse=True)
def _own_data_folder(settings, tmp_path, monkeypatch, clock):
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    monkeypatch.setattr(disk, "free_bytes", lambda folder: 10**12)


@pytest.fixture
def stick(settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "stick"
    settings.BACKUP_DIR.mkdir()
    return settings.BACKUP_DIR


@pytest.fixture
def after(clock):
    def look(minutes, write=lambda path: path.write_bytes(ARCHIVE)):
        clock.shift(minutes=minutes)
        automatic.back_up_if_due(write)

    return look


def made(folder=None):
    return sorted((folder or automatic.own_folder()).glob("automatic-*.zip"))


def problem(game):
    return describe_health(game)["backupProblem"]


def no_room(path, *content):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_one_every_ten_minutes_while_a_game_runs_and_a_last_one_after_it(game, player, gm_api, after):
    after(0), after(9.9)
    assert (made(), describe_health(game)["backedUpAt"]) == ([], None)
    after(0.1), after(5), after(5)
    assert len(made()) == 2
    assert describe_health(game)["backedUpAt"] == timezone.now().timestamp() * 1000
    gm_api.post("game/end")
    after(10), after(10), after(600)
    assert (len(made()), problem(game)) == (3, None)


def test_before_the_start_only_changes_are_backed_up(game, player, gm_api, after):
    Game.objects.update(starts_at=timezone.now() + timedelta(days=9))
    after(0), after(10), after(10), after(10)
    assert len(made()) == 1
    gm_api.post("messages", text="Bring boots")
    after(0)
    assert len(made()) == 2


def test_a_clock_that_is_put_back_puts_nothing_off(player, after):
    after(0), after(10), after(-600)
    assert len(made()) == 2


def test_the_set_is_bounded_reaches_back_and_spares_what_others_made(player, after):
    after(0), after(10)
    (overwritten,) = made()
    overwritten.write_bytes(b"made by hand under the same name")
    others = [overwritten.with_name(name) for name in ("event.zip", "automatic-2001-01-01-000000.zip")]
    for path in others:
        path.write_bytes(ARCHIVE)
    for minutes in [8 * 60] * 30 + [30] * 30 + [10] * 12:
        after(minutes)
    assert all(path.exists() for path in [overwritten, *others])
    ours = [one for one in backup_record.read().kept if Path(one.path) != overwritten]
    ages = [(timezone.now().timestamp() - one.made_at) / MINUTE for one in ours]
    assert len(made()) - 2 == len(ages) <= 25
    assert ages[-6:] == [50, 40, 30, 20, 10, 0] and 6 * 24 * 60 <= ages[0] < 8 * 24 * 60


def test_backups_give_way_on_a_filling_disk_and_never_take_the_last_room(game, player, after, monkeypatch):
    for _ in range(6):
        after(10)
    monkeypatch.setattr(disk, "free_bytes", lambda folder: len(ARCHIVE))
    newest = made()[-2:]
    after(10)
    assert (made(), problem(game), describe_health(game)["lowDiskMegabytes"]) == (newest, "failed", 0)


def test_a_failure_shows_leaves_nothing_and_is_soon_tried_again(game, player, after, monkeypatch):
    def fail_half_way(path):
        path.write_bytes(b"half")
        no_room(path)

    after(0)
    with monkeypatch.context() as full:
        full.setattr(backup_record, "write_whole", no_room)
        after(10, fail_half_way)
    after(1)
    assert (list(automatic.own_folder().iterdir()), problem(game)) == ([], "failed")
    after(1)
    assert (len(made()), problem(game)) == (1, None)


def test_a_stick_that_is_pulled_out_and_put_back(game, player, stick, after):
    after(0)
    assert (len(made(stick)), made(), problem(game)) == (1, [], None)
    pocket = stick.rename(stick.with_name("pocket"))
    after(1)
    assert (made(), problem(game)) == ([], "second-disk")
    assert "not there" in automatic.describe()[-1]
    after(9)
    assert (len(made()), stick.exists(), problem(game)) == (1, False, "second-disk")
    pocket.rename(stick)
    after(1)
    assert (len(made(stick)), problem(game)) == (2, None)

    after(10, lambda path: no_room(path) if stick in path.parents else path.write_bytes(ARCHIVE))
    assert (len(made(stick)), len(made()), problem(game)) == (2, 2, "second-disk")


def test_the_empty_folder_that_a_disk_leaves_behind_is_not_the_disk(game, player, stick, after, monkeypatch):
    with monkeypatch.context() as mounted:
        mounted.setattr(os.path, "ismount", lambda path: Path(path) == stick)
        after(0)
    after(10)
    assert (len(made(stick)), len(made()), problem(game)) == (1, 1, "second-disk")


def test_the_stick_may_go_home_after_the_game(game, player, gm_api, stick, after):
    gm_api.post("game/end")
    after(0)
    shutil.rmtree(stick)
    after(10)
    assert (made(), problem(game)) == ([], None)


def test_a_damaged_record_is_begun_anew(player, after, settings):
    (settings.DATA_DIR / "automatic-backups.json").write_text("[1")
    after(0), after(10)
    assert len(made()) == 1


def test_an_address_is_known_once_a_phone_has_used_it(player, clock):
    started = timezone.now()
    known_address.note_if_used("https://10.0.0.5:8000", started)
    assert known_address.read() == ""
    clock.shift(seconds=1)
    LastPosition.objects.create(player=player, latitude=1, longitude=1, accuracy=5, at=timezone.now())
    for address in ("https://10.0.0.5:8000", "http://127.0.0.1:8000"):
        known_address.note_if_used(address, started)
    assert known_address.read() == "https://10.0.0.5:8000"


def test_a_backup_that_hangs_or_keeps_failing_is_a_health_problem(game, player, after, clock, monkeypatch):
    def hang(path):
        clock.shift(minutes=4)
        seen.append(problem(game))
        clock.shift(minutes=2)
        seen.extend([problem(game), "backup" in health.report()["problems"]])
        no_room(path)

    seen = []
    monkeypatch.setattr(health, "_started", float("-inf"))
    after(0), after(10, hang), after(2, no_room)
    assert seen == [None, "overdue", True]
    assert (problem(game), "backup" in health.report()["problems"]) == ("failed", True)
    after(2)
    assert (problem(game), "backup" in health.report()["problems"]) == (None, False)


def test_nothing_is_overdue_after_a_restart_or_with_nothing_new(
    game, player, gm_api, after, clock, monkeypatch
):
    after(0), after(10)
    clock.shift(days=1)
    health.note_start()
    assert problem(game) is None
    monkeypatch.setattr(health, "_started", float("-inf"))
    assert problem(game) == "overdue"
    gm_api.post("game/end")
    after(0)
    clock.shift(days=1)
    assert problem(game) is None


def test_a_backup_before_a_reset_outlasts_thinning_for_a_month(player, after, monkeypatch):
    monkeypatch.setattr(writing, "write", no_room)
    with pytest.raises(automatic.NoBackup, match="No space left"):
        automatic.back_up_now("before reset")
    monkeypatch.setattr(writing, "write", lambda path: path.write_bytes(ARCHIVE))
    path = automatic.back_up_now("before reset")
    for _ in range(30):
        after(24 * 60)
    assert path.exists() and path.name.startswith("before-reset-")
    after(10)
    assert not path.exists()
