"""Personal details on the backup stick."""

from pathlib import Path
from zipfile import ZipFile

from tests.support.migrated import migrated_folder
from tests.support.server import Server

SET_UP = """
from game.backups import automatic
from world.games.actions.games import create_game
from world.players.actions import create_player
player = create_player(game=create_game(slug="forest", name="Forest"), name="Ghost")
PlayerDetails.objects.create(player=player, values={"medical": "asthma"})
print(automatic.back_up_now("no-key"))
owner = User.objects.create_superuser("boss")
owner.set_password("first password"), owner.save()
owner.set_password("straße 12"), owner.save()
stranger = User.objects.create_user("stranger", is_staff=True)
stranger.set_password("another game"), stranger.save()
print(automatic.back_up_now("sealed"))
"""
ERASE = "from game.backups import erasing; erasing.erase(Game.objects.get(), 'boss')"
READ = "print(list(PlayerDetails.objects.values_list('values', flat=True)), Player.objects.count())"


def contents(path):
    with ZipFile(path) as archive:
        return b"".join(archive.read(name) for name in archive.namelist())


def restore(server, path, password):
    typed = f"import io, sys; sys.stdin = io.StringIO({password!r} + chr(10))"
    command = f"call_command('restore', {str(path)!r})"
    code = f"{typed}\nfrom django.core.management import call_command, CommandError\n"
    return server.python(f"{code}try: {command}; {READ}\nexcept CommandError as error: print(error)")


def test_details_leave_the_data_folder_only_encrypted_and_are_erased_everywhere(tmp_path):
    stick = tmp_path / "stick"
    stick.mkdir()
    env = {"ZONEKEEPER_BACKUP_DIR": str(stick)}
    laptop, spare = (Server(migrated_folder(tmp_path / name), env) for name in ("laptop", "spare"))
    without_key, sealed = map(Path, laptop.python(SET_UP).splitlines()[-2:])
    assert b"Ghost" in contents(without_key) and b"asthma" not in contents(without_key)
    assert b"Ghost" not in contents(sealed) and b"age-encryption.org/v1" in contents(sealed)

    for wrong in ("first password", "another game"):
        assert "does not open the backup" in restore(spare, stick, wrong)
    assert "[{'medical': 'asthma'}] 1" in restore(spare, stick, "straße 12")

    spare.python(ERASE)
    assert not sealed.exists()
    for path in (*stick.rglob("*"), *spare.data_dir.rglob("*")):
        assert not path.is_file() or b"asthma" not in (
            contents(path) if path.suffix == ".zip" else path.read_bytes()
        )
