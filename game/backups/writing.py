"""Makes a backup: a ZIP archive of `manifest.json`, `tables/TABLE.jsonl` and `files/PATH`."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from game.backups import folder, ordering, rows, schema
from world.db.reading import one_moment
from world.db.whole_files import put_in_place, sync

FORMAT, SEALED_FORMAT = 1, 2
MANIFEST = "manifest.json"
AUTOMATIC_KEPT = 5
DRAFT_PREFIX = ".backup-"


def write(path: Path, base: str = "") -> None:
    """The file appears whole or not at all, and only its owner can read it.

    With `base`, the name of a whole backup in the same folder, it leaves the uploads to that one.
    """
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=DRAFT_PREFIX)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                _fill(archive, base)
            file.flush()
            sync(descriptor)
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_before_migrating() -> Path:
    place = settings.DATA_DIR / "backups"
    place.mkdir(mode=0o700, exist_ok=True)
    # Named after the schema, so an upgrade that fails again and again cannot push out the earlier ones.
    path = place / f"before-upgrade-{len(schema.applied()):04}.zip"
    write(path)
    older = sorted(set(place.glob("before-upgrade-*.zip")) - {path}, reverse=True)
    for stale in older[AUTOMATIC_KEPT - 1 :]:
        stale.unlink()
    return path


def _fill(archive: ZipFile, base: str) -> None:
    tables = {}
    with one_moment():
        migrations, made_at = schema.applied(), timezone.now()
        if not migrations:
            raise CommandError("There is nothing to back up: the database is empty.")
        if strangers := schema.strangers():
            raise CommandError(
                f"The database holds tables that this server does not know ({', '.join(strangers)}). "
                "Name their systems in ZONEKEEPER_SYSTEMS, or back it up with the version that made them."
            )
        if schema.unknown(migrations):
            raise CommandError("The database is from a newer version. Back it up with that version.")
        for model in schema.models_at(migrations):
            with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as stream:
                tables[model._meta.db_table] = rows.dump(model, stream)
    # The key in use, which may have come from the environment.
    archive.writestr(f"files/{folder.SECRET_KEY}", settings.SECRET_KEY)
    files = [folder.SECRET_KEY]
    # After the rows, since a picture is stored before the row that names it.
    for path in folder.files():
        name = path.relative_to(settings.DATA_DIR).as_posix()
        if not folder.belongs(name):
            raise CommandError(f"Rename {path}: a backup cannot hold that name.")
        if base and name.startswith(f"{folder.UPLOADS}/"):
            continue
        with suppress(FileNotFoundError):
            archive.write(path, f"files/{name}")
            files.append(name)
    manifest = {"format": FORMAT, "madeAt": made_at.isoformat(), "migrations": migrations}
    manifest |= {"rank": ordering.next_rank(made_at.timestamp())} | ({"base": base} if base else {})
    archive.writestr(MANIFEST, json.dumps(manifest | {"tables": tables, "files": files}, indent=1))
