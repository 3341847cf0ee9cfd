import gettext
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.test import Client

from game.pda.bundle import bundle
from scripts import translations
from tests.support.services import require

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[\d.]*[sdgf]|</?\w+>")
every_language = pytest.mark.parametrize("language", translations.LANGUAGES)
every_catalog = pytest.mark.parametrize("catalog", translations.CATALOGS, ids="-".join)


def compiled(path):
    with path.with_suffix(".mo").open("rb") as file:
        return gettext.GNUTranslations(file)._catalog


@every_catalog
def test_every_marked_text_is_translated_and_compiled(catalog, tmp_path):
    require("xgettext")
    template = translations.write_template(catalog, tmp_path)
    for language in translations.LANGUAGES:
        source = translations.po_file(catalog, language)
        # Fails on a missing, empty or fuzzy text.
        translations.run("msgcmp", "--no-fuzzy-matching", source, template)
        translations.run("msgfmt", "--check-format", "-o", tmp_path / "fresh.mo", source)
        assert compiled(tmp_path / "fresh.mo") == compiled(source), "Run scripts/translations.py"


@every_language
@every_catalog
def test_translations_keep_their_placeholders(catalog, language):
    """msgfmt checks Python's, plurals included, but does not know those of Django's JavaScript."""
    for english, translated in compiled(translations.po_file(catalog, language)).items():
        assert translated, english
        if english and isinstance(english, str):
            assert sorted(PLACEHOLDER.findall(translated)) == sorted(PLACEHOLDER.findall(english)), english


def test_every_script_of_the_pda_is_in_the_phones_catalog():
    scripts = {Path(finders.find(name)).resolve() for name in bundle().files if name.endswith(".js")}
    for path in scripts & set(translations.sources(translations.GM_SCRIPTS)):
        assert "gettext" not in path.read_text("utf-8"), path


@every_language
def test_phones_do_not_download_the_consoles_texts(db, language):
    script = Client(headers={"Accept-Language": language}).get("/pda/messages.js").content.decode()
    assert "Show where I am" in script
    assert "Pause the game?" not in script


@pytest.mark.parametrize(
    ("asked", "heading"),
    [
        ("uk", "Приєднатися до гри"),
        ("de-AT", "Dem Spiel beitreten"),
        ("fr, de;q=0.5", "Dem Spiel"),
        ("fr", "Join the game"),
    ],
)
def test_the_phones_setting_chooses(db, asked, heading):
    assert heading in Client(headers={"Accept-Language": asked}).get("/join/").content.decode()
