from io import BytesIO
from zipfile import ZipFile

import pytest

from game.backups import keys, sealing
from tests.support.admin import Admin
from world.models import PlayerDetails

PAGE = "/admin/backups/"


@pytest.fixture
def root(transactional_db, game, settings, tmp_path):
    settings.DATA_DIR, settings.BACKUP_DIR = tmp_path, None
    admin = Admin(game)
    admin.user.is_superuser = True
    admin.user.save()
    return admin


def download(root, name):
    return BytesIO(root.post(PAGE, {"download": name}).getvalue())


def holds_the_name(file):
    with ZipFile(file) as archive:
        return any(b"Mara Voss" in archive.read(name) for name in archive.namelist())


def test_a_backup_is_made_listed_and_downloaded_with_details_only_encrypted(root, game, player, tmp_path):
    PlayerDetails.objects.create(player=player, values={"realName": "Mara Voss"})
    root.post(PAGE)
    (path,) = (tmp_path / "backups").glob("*.zip")
    (tmp_path / "backups" / "junk.zip").write_text("no backup")
    assert path.name in root.text(PAGE)
    assert "junk" not in root.text(PAGE)
    assert holds_the_name(path)
    assert not holds_the_name(download(root, path.name))

    keys.keep_key(root.user, "a password")
    (tmp_path / "got.zip").write_bytes(download(root, path.name).getvalue())
    sealing.unseal(tmp_path / "got.zip", plain := BytesIO(), "a password")
    assert plain.getvalue() == path.read_bytes()

    assert "no longer there" in root.post(PAGE, {"download": "../got.zip"}, follow=True).content.decode()
    other = Admin(game, name="barman")
    assert {other.get(PAGE).status_code, other.post(PAGE, {"download": path.name}).status_code} == {403}
