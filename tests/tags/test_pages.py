import pytest

from game.rehearsal.advice import shortages
from game.rehearsal.script import read_script
from game.rehearsal.supply import supplies
from tags.models import Tag, tags_of
from tests.support.admin import Admin, errors, list_of, page_of
from tests.support.api import ok
from tests.support.factories import make_quest, make_type
from world.models import Game

SHEETS, AFTERWARDS = "/admin/check-in/tags/", "/admin/afterwards/"


def test_a_gm_makes_a_batch_voids_one_and_prints_the_rest(game):
    gm, item = Admin(game), make_type(game)
    gm.save(f"{list_of(Tag)}add/", count=14, item=item.pk, text="Go north", note="Shed")
    void, *rest = tags_of(game)
    gm.run_action("void", void)
    page = gm.text(f"{SHEETS}?paper=letter")
    assert len(rest) == 13 and page.count('class="sheet letter"') == 2
    assert all(tag.printed_code in page for tag in rest)
    assert not any(word in page for word in (void.printed_code, "Moonlight", "Go north", "Shed"))
    assert gm.text(f"{SHEETS}?first=3&last=4").count('class="tag"') == 2
    assert "Enter a whole number" in gm.text(f"{SHEETS}?first=x")
    assert "Tag 2<" in gm.text(f"{list_of(Tag)}?q={rest[0].printed_code.lower()}")
    gm.run_action("restore", void)
    assert void.printed_code in gm.text(SHEETS)


def test_a_form_opened_before_a_find_leaves_it_standing(game, new_tags, player_api):
    code = new_tags()[0]["code"]
    gm, page = Admin(game), page_of(Tag.objects.get())
    opened = gm.open_form(page)
    ok(player_api.post("tags/claim", code=code))
    assert set(errors(gm.submit(page, opened, mode="per-player"))) == {"mode"}
    gm.save(page, opened, note="Shed")
    assert (Tag.objects.get().state, Tag.objects.get().note) == ("taken", "Shed")


def test_a_found_tag_can_be_deleted(game, new_tags, player_api):
    ok(player_api.post("tags/claim", code=new_tags()[0]["code"]))
    Admin(game).run_action("delete_selected", Tag.objects.get(), post="yes")
    assert player_api.me()["game"]["hasTags"] is False and player_api.bag() == {1: "Moonlight"}


@pytest.mark.parametrize("keep", [True, False])
def test_a_clone_keeps_the_codes_only_if_asked(game, new_tags, player_api, new_player_api, keep):
    gm = Admin(game)
    assert "keep_tag_codes" not in gm.text(AFTERWARDS)
    code = new_tags()[0]["code"]
    ok(player_api.post("tags/claim", code=code))
    assert "keep_tag_codes" in gm.text(AFTERWARDS)
    gm.post(AFTERWARDS, {"clone": "", "name": "Again", **({"keep_tag_codes": "on"} if keep else {})})
    clone = Game.objects.get(slug="again")
    copy = tags_of(clone).get()
    assert (copy.state, copy.number, copy.item.game) == ("out", 1, clone)
    assert new_player_api(game=clone).post("tags/claim", code=code).status_code == (200 if keep else 409)


@pytest.mark.parametrize(
    ("batch", "is_enough"),
    [({"count": 20}, True), ({"count": 19}, False)]
    + [({"count": count, "mode": "per-player"}, count == 2) for count in (1, 2)],
)
def test_a_rehearsal_counts_tags_as_supply(game, new_tags, batch, is_enough):
    new_tags(**batch)
    make_quest(game, {"Moonlight": 2})
    script = read_script(game, 2)
    assert (not shortages(script, script.quests[0], 10, supplies(script))) == is_enough
