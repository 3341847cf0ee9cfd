"""The quest's form in the admin."""

import pytest

from tags.actions import make_tags
from tests.support.admin import Admin, errors, form_values, list_of, page_of, table_errors
from tests.support.factories import make_quest
from world.areas.actions import save_area
from world.models import Area
from world.quests.actions.editing import stated_goals
from world.quests.models import Quest
from world.quests.queries.objectives import Goal
from world.teams.actions import create_team

ADD = f"{list_of(Quest)}add/"
YARD = {"type": "Polygon", "coordinates": [[[30, 50], [30.01, 50], [30.01, 50.01], [30, 50]]]}


@pytest.fixture
def admin(game):
    return Admin(game)


def rows(*objectives):
    fields = {
        f"objectives-{n}-{name}": value for n, row in enumerate(objectives) for name, value in row.items()
    }
    return {"objectives-TOTAL_FORMS": len(objectives), **fields}


def test_a_plain_game_is_offered_only_what_it_can_use(admin, game):
    page = admin.get(ADD)
    (table,) = page.context["inline_admin_formsets"]
    assert [name for name, _label in table.formset.empty_form.fields["kind"].choices] == [
        "collect",
        "confirm",
    ]
    for name in ("team_ids", "phase", "shared", "requires"):
        assert f'name="{name}"' not in page.text
    assert "<details><summary>" in page.text
    make_quest(game)
    assert "column-story" not in admin.text(list_of(Quest))


def test_every_kind_and_the_story_are_saved_and_shown_again(admin, game):
    first, team, (tag,) = make_quest(game), create_team(game=game, name="Duty"), make_tags(game=game)
    yard = save_area(area=Area(game=game), kind="quest", name="Yard", geometry=YARD)
    objectives = rows(
        {"kind": "visit", "area": yard.pk, "seconds": 60, "count": 5},
        {"kind": "scan", "scan_tag": tag.pk, "text": "the radio", "count": 1},
        {"kind": "confirm", "text": "Sing", "count": 2, "area": yard.pk},
    )
    story = {"team_ids": team.pk, "requires": first.pk, "max_completions": 3, "ordered": "on", "shared": "on"}
    admin.save(ADD, title="Story", closes_at="2999-01-01T10:00", **objectives, **story)
    admin.save(page_of(Quest.objects.get(title="Story")), reward_xp=5)
    quest = Quest.objects.get(title="Story")
    assert stated_goals(quest) == [
        Goal(yard, 1, "visit", 60),
        Goal(tag, 1, "scan", text="the radio"),
        Goal(None, 2, "confirm", text="Sing"),
    ]
    assert (quest.required_ids, quest.team_ids) == ([first.pk], [str(team.pk)])
    assert (quest.max_completions, quest.ordered, quest.shared, quest.closes_at.year) == (3, True, True, 2999)
    listed = admin.text(list_of(Quest))
    assert all(text in listed for text in ("Yard (60 s)", "2 × Sing", "Duty", f"Finish first: {first}"))


def test_a_loop_is_shown_with_the_work_kept(admin, game):
    first = make_quest(game)
    admin.save(ADD, title="Second", requires=first.pk, **rows({"kind": "confirm", "text": "Sing"}))
    second = Quest.objects.get(title="Second")
    refused = admin.submit(page_of(first), title="Renamed", requires=second.pk)
    assert "loop" in errors(refused)["requires"]
    assert form_values(refused.text)["title"] == "Renamed"
    assert Quest.objects.get(pk=first.pk).title == first.title


@pytest.mark.parametrize(
    ("row", "field"),
    [
        ({"kind": "confirm", "text": " "}, "text"),
        ({"kind": "confirm", "text": "Sing", "count": ""}, "count"),
        ({"kind": "kill"}, "kind"),
        ({"kind": "", "count": 2}, "kind"),
    ],
)
def test_a_wrong_objective_has_its_error(admin, game, row, field):
    (found,) = table_errors(admin.submit(ADD, title="Hunt", **rows(row)))
    assert list(found) == [field]
