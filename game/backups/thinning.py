"""Which automatic backups stay. Only a file in the server's record, and unchanged, is ever deleted."""

from contextlib import suppress
from pathlib import Path

from game import disk
from game.backup_record import Kept

LATEST = 6
# Besides those, the first of each hour and of each day: a mistake may be noticed late.
PERIODS = {3600: 12, 24 * 3600: 7}
NEVER_FEWER = 2
APART_SECONDS = 30 * 24 * 3600
# The record also names files that cannot be seen now, since their stick may come back.
MOST_RECORDED = 200


def thin(place: Path, kept: list[Kept]) -> None:
    present = _present(place, kept)
    staying = set(present[-LATEST:])
    for seconds, count in PERIODS.items():
        firsts: dict[float, Kept] = {}
        for one in present:
            firsts.setdefault(one.made_at // seconds, one)
        staying.update(list(firsts.values())[-count:])
    for one in set(present) - staying:
        _delete(one, kept)
    unseen = [one for one in kept if one not in present]
    for one in unseen[:-MOST_RECORDED]:
        kept.remove(one)


def expire(apart: list[Kept], now: float) -> None:
    for one in list(apart):
        if now - one.made_at > APART_SECONDS and is_there(one):
            _delete(one, apart)
    del apart[:-MOST_RECORDED]


def is_there(one: Kept) -> bool:
    try:
        return Path(one.path).stat().st_size == one.size
    except OSError:
        return False


def make_room(place: Path, kept: list[Kept], needed: int) -> None:
    """The oldest go until the backups, with the next, take no more of the disk than they leave free."""
    present = _present(place, kept)
    while len(present) > NEVER_FEWER and (free := disk.free_bytes(place)) is not None:
        if sum(one.size for one in present) + needed <= free - needed:
            return
        _delete(present.pop(0), kept)


def _present(place: Path, kept: list[Kept]) -> list[Kept]:
    """In the order in which they were made, whatever the clock said."""
    return [one for one in kept if Path(one.path).parent == place and is_there(one)]


def _delete(one: Kept, kept: list[Kept]) -> None:
    # Windows refuses while it is being copied. It goes the next time.
    with suppress(OSError):
        Path(one.path).unlink()
        kept.remove(one)
