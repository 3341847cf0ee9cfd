"""Brings the catalogs in game/locale up to date with the texts that a player can see. Needs gettext."""

import subprocess
import tempfile
from pathlib import Path

from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = ("de", "uk")
SOURCES = {
    "djangojs": [
        "game/static/pda/*.js",
        *(
            f"artifacts/static/artifacts/{name}.js"
            for name in ("pda", "controls", "detector", "extraction", "claims")
        ),
        *(f"spawns/static/spawns/{name}.js" for name in ("pda", "combat", "actor")),
        *(f"collectibles/static/collectibles/{name}.js" for name in ("pda", "rooms")),
        "world/static/world/dialog.js",
    ],
    "django": [
        *("templates/pda/*.html", "*/templates/*/pda_*.html", "spawns/templates/spawns/actor.html"),
        *("game/pda/views.py", "game/push/*.py", "game/https/*.py"),
        *("game/guards/throttle.py", "game/guards/sizes.py"),
        *("world/geo/fixes.py", "world/access/guessing.py", "world/api/errors.py"),
        *("world/actions/inventory.py", "world/actions/playing.py", "world/actions/quests.py"),
        *("artifacts/actions/extraction.py", "artifacts/actions/appearing.py", "spawns/actions/combat.py"),
        "collectibles/actions/visiting.py",
    ],
}


def catalog(language: str, domain: str, suffix: str) -> Path:
    return ROOT / "game" / "locale" / language / "LC_MESSAGES" / f"{domain}.{suffix}"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def write_template(domain: str, folder: str | Path) -> Path:
    files = []
    for number, path in enumerate(sorted(path for pattern in SOURCES[domain] for path in ROOT.glob(pattern))):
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
