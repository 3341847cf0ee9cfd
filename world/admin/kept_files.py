"""A browser empties its file boxes when a form comes back with errors, so the server holds the files."""

import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import format_html
from django.utils.translation import gettext as _

from world.admin.merging import seal, unseal
from world.db.whole_files import write_whole

KEPT_SECONDS = 24 * 3600


def keep_files(form: Any) -> None:
    """Offer each good file again, as a ticked box beneath its field."""
    for name in _file_fields(form):
        if (upload := form.files.get(name)) and name not in form.errors:
            form.fields[name].help_text = form[name].help_text = format_html(
                '<label class="kept-file">'
                '<input type="checkbox" name="_kept-{}" value="{}" checked> {}</label>',
                name,
                seal([_store(upload), upload.name]),
                _("Use “%(name)s”, which you chose before.") % {"name": upload.name},
            )


def restore_files(form: Any) -> list[str]:
    """Put kept files back into the form, and name the fields whose file is gone."""
    gone = []
    for name in _file_fields(form):
        kept = unseal(form.data.get(f"_kept-{name}"))
        if kept and name not in form.files and f"{name}-clear" not in form.data:
            stored_as, called = kept
            try:
                content = (_folder() / stored_as).read_bytes()
            except OSError:
                gone.append(name)
            else:
                form.files = form.files.copy()
                form.files[name] = SimpleUploadedFile(called, content)
    return gone


def _file_fields(form: Any) -> list[str]:
    return [name for name, field in form.fields.items() if isinstance(field, forms.FileField)]


def _folder() -> Path:
    return Path(settings.DATA_DIR) / "kept-uploads"


def _store(upload: Any) -> str:
    _folder().mkdir(parents=True, exist_ok=True)
    for old in _folder().iterdir():
        with suppress(FileNotFoundError):
            if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                old.unlink()
    name = secrets.token_hex(16)
    write_whole(_folder() / name, b"".join(upload.chunks()))
    return name
