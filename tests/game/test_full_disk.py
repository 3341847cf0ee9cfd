import asyncio
import errno

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from game import disk, health
from game.guards.asgi import with_limited_body
from world.db.whole_files import write_whole


def no_room(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_picture_is_stored_whole_or_not_at_all(settings, tmp_path):
    class BreakingOff(ContentFile):
        def chunks(self):
            yield b"half"
            no_room()

    settings.MEDIA_ROOT = tmp_path
    with pytest.raises(OSError):
        default_storage.save("1/a.png", BreakingOff(b""))
    name = default_storage.save("1/b.png", ContentFile(b"whole"))
    assert {f"1/{path.name}": path.read_bytes() for path in (tmp_path / "1").iterdir()} == {name: b"whole"}


def test_a_file_that_is_replaced_stays_private(tmp_path):
    (path := tmp_path / "key").touch(0o600)
    write_whole(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_body_that_django_cannot_spool_is_answered():
    sent = []

    async def application(*arguments):
        no_room()

    async def send(message):
        sent.append(message)

    asyncio.run(with_limited_body(application, {"path": "/admin/import/", "headers": []}, None, send))
    assert sent[0]["status"] == 503 and b"disk is full" in sent[1]["body"]


@pytest.mark.parametrize(("free", "problems"), [(0, ["disk"]), (10**8, []), (None, [])])
def test_the_health_check_names_a_full_disk_before_any_write_fails(client, db, monkeypatch, free, problems):
    health.note_start()
    monkeypatch.setattr(disk, "free_bytes", lambda folder: free)
    assert client.get("/healthz").json()["problems"] == problems
