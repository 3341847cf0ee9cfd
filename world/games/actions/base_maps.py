import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from world.games.actions.games import update_game
from world.maps import store, uploads
from world.models import Game


def set_base_map(*, game: Game, source: Path, name: str, by: str = "") -> Game:
    """The slow part comes before the game's lock. A file that is refused leaves the old map."""
    key = uuid.uuid4().hex
    draft = source.with_name(key)
    try:
        facts = uploads.convert(source, draft)
        with folder_lock():
            store.folder().mkdir(parents=True, exist_ok=True)
            shutil.move(draft, store.path_of(key))
            game = update_game(game=game, by=by, base_map=facts | {"key": key, "name": name[:200]})
    except OSError as error:
        raise uploads.cannot_store(error) from error
    finally:
        draft.unlink(missing_ok=True)
    discard_unused_maps()
    return game


def remove_base_map(*, game: Game, by: str = "") -> Game:
    game = update_game(game=game, by=by, base_map={})
    discard_unused_maps()
    return game


def discard_unused_maps() -> None:
    with folder_lock():
        used = {facts.get("key") for facts in Game.objects.values_list("base_map", flat=True)}
        for path in store.folder().glob("*.tiles"):
            if path.stem not in used:
                # Windows refuses while a tile is being read; the next call gets it.
                with suppress(OSError):
                    path.unlink()


def folder_lock() -> FileLock:
    """Keeps a new file from passing for unused before its game names it."""
    return FileLock(settings.DATA_DIR / "base-maps.lock")
