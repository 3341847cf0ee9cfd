import gettext

import pytest
from django.test import Client

from scripts import translations
from tests.support.services import require


@pytest.mark.parametrize("language", translations.LANGUAGES)
@pytest.mark.parametrize("domain", translations.SOURCES)
def test_every_text_that_a_player_sees_is_translated_and_compiled(language, domain, tmp_path):
    require("xgettext")
    source = translations.catalog(language, domain, "po")
    translations.run("msgcmp", source, translations.write_template(domain, tmp_path))
    translations.run("msgfmt", "-o", tmp_path / "fresh.mo", source)
    with (tmp_path / "fresh.mo").open("rb") as fresh, source.with_suffix(".mo").open("rb") as shipped:
        assert gettext.GNUTranslations(fresh)._catalog == gettext.GNUTranslations(shipped)._catalog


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
