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

def later(seconds, name):
    clock.shift(timedelta(seconds=seconds))
    create_player(game=game, name=name)
    automatic.back_up_if_due(writing.write), recent.back_up_if_due(writing.write)
    print(name, *sorted(path.name[:6] for path in settings.BACKUP_DIR.iterdir()))

with time_machine.travel(timezone.now() - timedelta(minutes=5), tick=False) as clock:
    game = create_game(slug="forest", name="Forest")
    later(1, "first")
    later(31, "second")
    (settings.DATA_DIR / "uploads").mkdir(exist_ok=True)
    (settings.DATA_DIR / "uploads" / "map.png").write_text("a large picture")
    later(31, "uploaded")
    later(31, "saved")
    later(20, "lost")
"""
AFTER = """
from game.pda.wire import describe_game
print(*Player.objects.order_by("created_at").values_list("name", flat=True))
print("restoredFrom" in describe_game(Game.objects.get()))
"""


def test_the_spare_gets_the_rows_of_the_last_half_minute_and_the_uploads(tmp_path):
    stick = tmp_path / "stick"
    stick.mkdir()
    env = {"ZONEKEEPER_BACKUP_DIR": str(stick)}
    laptop, spare = (Server(migrated_folder(tmp_path / name), env) for name in ("laptop", "spare"))
    assert laptop.python(PLAY).splitlines()[-5:] == [
        "first automa",
        "second automa recent",
        "uploaded automa automa",
        "saved automa automa recent",
        "lost automa automa recent",
    ]
    (recent,) = stick.glob("recent-*")
    with ZipFile(recent) as archive:
        assert "files/uploads/map.png" not in archive.namelist()

    spare.command("restore", str(stick))
    assert spare.python(AFTER).splitlines()[-2:] == ["first second uploaded saved", "True"]
    assert (spare.data_dir / "uploads" / "map.png").read_text() == "a large picture"

    for whole in stick.glob("automatic-*"):
        whole.unlink()
    assert "beside it" in spare.command("restore", str(recent), "--replace", check=False).stderr
