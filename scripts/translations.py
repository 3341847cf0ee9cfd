"""Brings the catalogs in game/locale up to date with the texts that a player can see. Needs gettext."""

import re
import subprocess
import tempfile
from pathlib import Path

from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = ("de", "uk")
SOURCES = {
    "djangojs": ["*/static/*/*.js"],
    "django": [
        *("templates/pda/*.html", "*/templates/*/pda_*.html", "spawns/templates/spawns/actor.html"),
        *("game/pda/views.py", "game/push/*.py", "game/https/*.py"),
        *("game/guards/throttle.py", "game/guards/sizes.py"),
        *("world/geo/fixes.py", "world/access/guessing.py", "world/api/errors.py", "world/api/quests.py"),
        *(f"world/actions/{name}.py" for name in ("inventory", "playing", "quests", "disputes")),
        *("artifacts/actions/extraction.py", "artifacts/actions/appearing.py", "spawns/actions/combat.py"),
        *("collectibles/actions/visiting.py", "artifacts/actions/late*.py", "game/pda/scanning.py"),
        *("tags/actions.py", "tags/templates/tags/sheets.html"),
    ],
}
ONLY_FOR_GMS = re.compile(
    r"/static/(console|files|rehearsal)/"
    r"|/(console|siren|heatmap|presets|admin-.*|area-.*|live-list|picture-fitter|place-picker|field-map)\.js$"
)


def catalog(language: str, domain: str, suffix: str) -> Path:
    return ROOT / "game" / "locale" / language / "LC_MESSAGES" / f"{domain}.{suffix}"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def write_template(domain: str, folder: str | Path) -> Path:
    files = []
    paths = sorted(path for pattern in SOURCES[domain] for path in ROOT.glob(pattern))
    for number, path in enumerate(path for path in paths if not ONLY_FOR_GMS.search(path.as_posix())):
        files.append(Path(folder) / str(number))
        files[-1].write_text(templatize(path.read_text()) if path.suffix == ".html" else path.read_text())
    language = "JavaScript" if domain == "djangojs" else "Python"
    template = Path(folder) / f"{domain}.pot"
    run(
        "xgettext",
        "-L",
        language,
        "--from-code=UTF-8",
        "-kgettext_noop",
        "--no-location",
        "-o",
        template,
        *files,
    )
    return template


def update() -> None:
    for domain in SOURCES:
        with tempfile.TemporaryDirectory() as folder:
            template = write_template(domain, folder)
            for language in LANGUAGES:
                source = catalog(language, domain, "po")
                run(
                    "msgmerge",
                    "--update",
                    "--backup=none",
                    "--no-wrap",
                    "--no-fuzzy-matching",
                    source,
                    template,
                )
                run("msgattrib", "--no-obsolete", "--no-wrap", "-o", source, source)
                run("msgfmt", "--check-format", "-o", catalog(language, domain, "mo"), source)


if __name__ == "__main__":
    update()
