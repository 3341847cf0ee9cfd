"""What a dead laptop loses."""

from zipfile import ZipFile

from tests.support.migrated import migrated_folder
from tests.support.server import Server

PLAY = """
import time_machine
from datetime import timedelta
from django.conf import settings
from django.utils import timezone
from game.backups import automatic, recent, writing
from world.games.actions.games import create_game
from world.players.actions import create_player

def write_while_the_clock_jumps(*where):
    writing.write(*where)
    clock.shift(timedelta(seconds=100))

def later(seconds, name, write=writing.write):
    clock.shift(timedelta(seconds=seconds))
    create_player(game=game, name=name)
    automatic.back_up_if_due(writing.write), recent.back_up_if_due(write)
    print(name, *sorted(path.name[:6] for path in settings.BACKUP_DIR.iterdir()))

with time_machine.travel(timezone.now() - timedelta(minutes=8), tick=False) as clock:
    game = create_game(slug="forest", name="Forest")
    later(1, "first")
    later(31, "second", write_while_the_clock_jumps)
    (settings.DATA_DIR / "uploads").mkdir(exist_ok=True)
    (settings.DATA_DIR / "uploads" / "map.png").write_text("a large picture")
    later(31, "uploaded")
    # The clock is put back, so the newest backup no longer bears the latest time.
    later(-120, "earlier")
    later(100, "saved")
    later(20, "lost")
"""
AFTER = """
from game.pda.wire import describe_game
from world.games.actions.games import end_game
print(*Player.objects.order_by("name").values_list("name", flat=True))
# Some phones hear of it only after the end.
end_game(game=Game.objects.get())
print("restoredFrom" in describe_game(Game.objects.get()))
"""


def test_the_spare_gets_the_rows_of_the_last_half_minute_and_the_uploads(tmp_path):
    stick = tmp_path / "stick"
    stick.mkdir()
    env = {"ZONEKEEPER_BACKUP_DIR": str(stick)}
    laptop, spare = (Server(migrated_folder(tmp_path / name), env) for name in ("laptop", "spare"))
    assert laptop.python(PLAY).splitlines()[-6:] == [
        "first automa",
        "second automa recent",
        "uploaded automa automa",
        "earlier automa automa automa",
        "saved automa automa automa recent",
        "lost automa automa automa recent",
    ]
    (recent,) = stick.glob("recent-*")
    with ZipFile(recent) as archive:
        assert "files/uploads/map.png" not in archive.namelist()

    spare.command("restore", str(stick))
    assert spare.python(AFTER).splitlines()[-2:] == ["earlier first saved second uploaded", "True"]
    assert (spare.data_dir / "uploads" / "map.png").read_text() == "a large picture"

    for whole in stick.glob("automatic-*"):
        whole.unlink()
    assert "beside it" in spare.command("restore", str(recent), "--replace", check=False).stderr
