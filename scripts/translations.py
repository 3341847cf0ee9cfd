"""Brings the catalogs up to date with every marked text of the product, and compiles them. Needs gettext."""

import re
import subprocess
import tempfile
import tomllib
from pathlib import Path

from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = ("de", "uk")
# As (app, domain). Phones download all of game's djangojs, so the GMs' scripts have a catalog apart.
SERVER, PDA_SCRIPTS, GM_SCRIPTS = CATALOGS = (("game", "django"), ("game", "djangojs"), ("world", "djangojs"))
ONLY_FOR_GMS = re.compile(
    r"/static/(console|files|rehearsal)/"
    r"|/(console.*|heatmap|presets|admin-.*|area-.*|base-map-page|live-list|picture-fitter"
    r"|place-picker)\.js$"
)
KEYWORDS = (
    *("gettext_noop", "gettext_lazy", "ngettext_lazy:1,2"),
    *("pgettext:1c,2", "pgettext_lazy:1c,2", "npgettext:1c,2,3", "npgettext_lazy:1c,2,3"),
)

Catalog = tuple[str, str]


def po_file(catalog: Catalog, language: str) -> Path:
    app, domain = catalog
    return ROOT / app / "locale" / language / "LC_MESSAGES" / f"{domain}.po"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def shipped_files() -> list[Path]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    folders = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    return sorted(path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())


def sources(catalog: Catalog) -> list[Path]:
    if catalog == SERVER:
        return [path for path in shipped_files() if path.suffix in (".py", ".html")]
    scripts = [path for path in shipped_files() if path.suffix == ".js"]
    return [path for path in scripts if bool(ONLY_FOR_GMS.search(path.as_posix())) == (catalog == GM_SCRIPTS)]


def write_template(catalog: Catalog, folder: Path) -> Path:
    files = sources(catalog)
    for number, path in enumerate(files):
        if path.suffix == ".html":
            files[number] = folder / f"{number}-{path.name}"
            files[number].write_text(templatize(path.read_text("utf-8")), "utf-8")
    options = ["--from-code=UTF-8", "--no-location", *(f"--keyword={keyword}" for keyword in KEYWORDS)]
    options.append("--language=Python" if catalog == SERVER else "--language=JavaScript")
    if catalog == GM_SCRIPTS:
        # The admin gets the PDA's catalog too.
        options.append(f"--exclude-file={write_template(PDA_SCRIPTS, folder)}")
    template = folder / f"{'-'.join(catalog)}.pot"
    run("xgettext", *options, "-o", template, *files)
    return template


def update() -> None:
    for catalog in CATALOGS:
        with tempfile.TemporaryDirectory() as folder:
            template = write_template(catalog, Path(folder))
            for language in LANGUAGES:
                source = po_file(catalog, language)
                run("msgmerge", "--quiet", "--no-fuzzy-matching", "-o", source, source, template)
                run("msgattrib", "--no-obsolete", "--no-wrap", "-o", source, source)
                run("msgfmt", "--check-format", "-o", source.with_suffix(".mo"), source)


if __name__ == "__main__":
    update()
