import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from artifacts.models import Artifact, ArtifactType
from tests.support.admin import Admin, errors, form_values, list_of, page_of
from tests.support.factories import history, make_artifact, make_type
from world.admin.repeats import PATIENCE
from world.models import Game, Player, Receipt

ADD = f"{list_of(Artifact)}add/"


@pytest.fixture
def admin(game):
    return Admin(game, enforce_csrf_checks=True)


@pytest.fixture
def spawn(game):
    return {"type": make_type(game).pk, "latitude": "50.1", "longitude": "30.1"}


def token(admin, url):
    return {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', admin.text(url))[1]}


def double_click(admin, game, url, values):
    first = admin.post(url, values())
    assert first.status_code == 302
    before = history(game)
    admin.cookies.pop("messages", None)
    second = admin.post(url, values())
    assert (second.status_code, second["Location"], history(game)) == (302, first["Location"], before)
    return admin.text(second["Location"])


def test_save_twice_makes_one_and_still_says_so(admin, game, spawn):
    form = admin.open_form(ADD) | spawn
    assert double_click(admin, game, ADD, lambda: form).count('class="success"') == 1
    admin.save(ADD, form, _addanother="1")
    assert Artifact.objects.count() == 1


def test_a_form_can_be_corrected_changed_after_back_and_filled_in_anew(admin, spawn):
    form = admin.open_form(ADD) | spawn
    for _click in range(2):
        assert "latitude" in errors(admin.submit(ADD, form, latitude="north"))
    admin.save(ADD, form)
    admin.save(ADD, form, latitude="50.2")
    admin.save(ADD, **spawn)
    assert Artifact.objects.count() == 3


def test_a_popup_closes_both_times(admin):
    url = f"{list_of(ArtifactType)}add/?_popup=1"
    form = admin.open_form(url) | {"name": "Flash"}
    first, second = (admin.post(url, form) for _click in range(2))
    assert b"popup-response" in second.content
    assert (second.content, ArtifactType.objects.count()) == (first.content, 1)


def test_confirmations_and_deleting(admin, game, player):
    chosen = token(admin, page_of(player)) | {"action": "reissue", "_selected_action": player.pk, "sure": "1"}
    double_click(admin, game, list_of(player), lambda: chosen)
    assert history(game, "player.reissued") == ["player.reissued"]
    url = f"{list_of(Artifact)}{make_artifact(game).pk}/delete/"
    sure = token(admin, url) | {"post": "yes"}
    assert "deleted successfully" in double_click(admin, game, url, lambda: sure)


def test_check_in_tells_files_apart(admin, game):
    form = token(admin, "/admin/check-in/")
    for name in (b"Ghost", b"Fang"):
        preview = admin.post("/admin/check-in/", form | {"file": SimpleUploadedFile("names.txt", name)}).text
        values = form_values(preview) | {"add": re.search(r'name="add" value="(\w+)', preview)[1]}
        assert "Players added: 1." in double_click(admin, game, "/admin/check-in/", values.copy)
    assert Player.objects.count() == 2


def test_an_import_and_a_clone(admin, game):
    make_type(game)
    upload = SimpleUploadedFile("places.csv", b"name,type,latitude,longitude\nA,Moonlight,50.1,30.1\n")
    form = token(admin, "/admin/import/")
    preview = admin.post("/admin/import/", form | {"files": upload}).context
    confirm = form | {"ticket": preview["ticket"], "role": preview["chosen"].role}
    assert "Imported places.csv" in double_click(admin, game, "/admin/import/", lambda: confirm)
    clone = token(admin, "/admin/afterwards/") | {"clone": "1", "name": "Next"}
    assert "now working on Next" in double_click(admin, game, "/admin/afterwards/", lambda: clone)
    assert (Game.objects.count(), Artifact.objects.count()) == (2, 2)


def test_after_a_crash_in_the_first_the_gm_is_asked_to_check(clock, admin, spawn):
    form = admin.open_form(ADD) | spawn
    admin.save(ADD, form)
    Receipt.objects.update(answer="")
    clock.shift(seconds=PATIENCE.total_seconds() + 1)
    assert "Check whether it took effect" in admin.post(ADD, form, follow=True).content.decode()
    assert Artifact.objects.count() == 1
