"""A part that the rehearsal has never heard of."""

import pytest

from game.rehearsal import runs
from game.rehearsal.report import rehearse
from tests.support.admin import Admin, page_of
from tests.support.areas import make_area
from tests.support.clock import after, iso
from tests.support.factories import make_artifact, make_quest, make_type, north
from world.engine import systems
from world.rehearsal.one_offs import OneOff, taken_once

pytestmark = pytest.mark.usefixtures("clock")


class Parcel:
    """Stands for a model that has no admin page."""

    class _meta:
        app_label, model_name = "post", "parcel"

    def __init__(self, pk):
        self.pk = pk

    def __str__(self):
        return f"Parcel {self.pk}"


@pytest.fixture
def parcels(game, monkeypatch):
    medkit, parts = make_type(game, "Medkit"), systems.parts
    make_area(game, "no-go", -50, 450, 50, 550)
    drops = [(0, -1), (100, 2), (500, 0), (0, 9)]
    things = [OneOff(Parcel(n), medkit.pk, north(m), after(hours=h)) for n, (m, h) in enumerate(drops)]
    part = taken_once(Parcel, lambda script: things)
    monkeypatch.setattr(systems, "parts", lambda name: parts(name) + (part,) * (name == "rehearsal"))


def test_its_things_appear_on_time_and_are_taken_once(game, parcels):
    for count in (2, 4):
        make_quest(game, {"Medkit": count}, title=str(count))
    report = rehearse(game, players=1, hours=4, seed=1)
    assert report["takenByHour"] == [1, 0, 1, 0]
    assert [(row["name"], row["atMost"], row["taken"]) for row in report["supply"]] == [("Medkit", 2, 2)]
    found = {one["title"]: (one["feasible"], one["completedShare"]) for one in report["quests"]}
    assert found == {"2": (True, 1), "4": (False, 0)}
    assert [(one["kind"], one["name"], one["why"]) for one in report["unreached"]] == [
        ("parcel", "Parcel 2", "It stands on forbidden ground."),
        ("parcel", "Parcel 3", "It never appears in this time."),
    ]


def test_the_admin_counts_them_and_links_only_what_has_a_page(game, parcels, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    admin, late = Admin(game), make_artifact(game, starts_at=after(hours=9))
    assert "impossible" not in admin.text(page_of(make_quest(game, {"Medkit": 2})))
    asked = {"players": 1, "hours": 4, "seed": 1}
    runs.folder_of(game.pk).mkdir(parents=True)
    run = {"asked": asked, "at": iso(after()), "start": iso(after()), "report": rehearse(game, **asked)}
    runs.write(game.pk, run)
    text = admin.text("/admin/rehearsal/")
    assert "<strong>Parcel 3</strong>" in text
    assert f'<a href="{page_of(late)}">Moonlight</a>' in text
