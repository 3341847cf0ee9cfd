"""The address that phones last used. Their cards and outboxes are tied to it, so a backup holds it."""

from contextlib import suppress
from datetime import datetime
from urllib.parse import urlsplit

from django.conf import settings

from game.backups import folder
from world.access import network
from world.db.whole_files import write_whole
from world.models import LastPosition


def read() -> str:
    try:
        return (settings.DATA_DIR / folder.ADDRESS).read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return ""


def is_new(address: str) -> bool:
    """An address that only this machine can reach is no news."""
    host = urlsplit(address).hostname or ""
    number = network.parse(host)
    return address != read() and host != "localhost" and not (number and number.is_loopback)


def note_if_used(address: str, since: datetime) -> None:
    """Not before a phone has been heard, or one start at a wrong address would forget the right one."""
    if is_new(address) and LastPosition.objects.filter(at__gt=since).exists():
        with suppress(OSError):
            write_whole(settings.DATA_DIR / folder.ADDRESS, address.encode())
