"""Quests that open, close, follow each other, and belong to teams."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from game.audit import audit
from tests.support.api import invalid_fields, ok, refusal
from tests.support.clock import after, iso
from tests.support.factories import make_quest, make_type
from tests.support.feed_rig import FeedRig
from tests.support.pda_model import comparable
from tests.support.story import Story, quests_of
from world.actions.quests import count_toward_quests
from world.engine.lock import locked
from world.players.actions import delete_player
from world.quests.actions.openings import LOST, OPENED
from world.quests.models import Quest, QuestRun

pytestmark = pytest.mark.usefixtures("clock", "no_hold")


@pytest.fixture
def story(gm_api):
    yield Story(gm_api)
    assert audit(gm_api.game.pk) == []


@pytest.fixture
def hear(game):
    """Connects a player. The result gives their new notices, and holds their socket to a fresh snapshot."""
    rig = FeedRig(game)

    def connect(api):
        pda = rig.join(api.player)

        def news():
            rig.catch_up()
            assert pda.state["quests"] == comparable(api.me())["quests"]
            notices, pda.notices = pda.notices, []
            return [text for text in notices if text in (OPENED, LOST)]

        return news

    return connect


def xp(*apis):
    return [api.me()["player"]["xp"] for api in apis]


def test_it_opens_and_closes_by_the_calendar(story, player_api, clock, hear):
    news = hear(player_api)
    quest = story.quest(opensAt=iso(after(minutes=5)), closesAt=iso(after(minutes=9)))
    assert (news(), quests_of(player_api)) == ([], {})
    clock.tick(minutes=5)
    assert news() == [OPENED]
    assert player_api.me()["quests"][0]["closesAt"] == quest["closesAt"]
    ok(story.accept(player_api, quest))
    clock.tick(minutes=4)
    assert (news(), quests_of(player_api)) == ([LOST], {})
    story.edit(quest, closesAt=None)
    assert (news(), quests_of(player_api)) == ([OPENED], {"Q": ("active", [0])})


def test_a_late_tick_changes_no_outcome(story, player_api, clock):
    quest = story.quest(opensAt=iso(after(minutes=5)), closesAt=iso(after(minutes=9)))
    clock.shift(minutes=5)
    ok(story.accept(player_api, quest))
    clock.shift(minutes=4)
    story.collect(player_api)
    assert (quests_of(player_api), xp(player_api)) == ({}, [0])


def test_it_follows_its_phase_also_before_the_tick(story, gm_api, player_api, clock, hear):
    phase = ok(gm_api.post("phases", name="Night", startsAt=iso(after(minutes=5))))
    story.quest(needs=2, phaseId=phase["id"], assigned=True)
    news = hear(player_api)
    story.collect(player_api)
    clock.shift(minutes=5)
    story.collect(player_api)
    assert (news(), quests_of(player_api)) == ([OPENED], {"Q": ("active", [1])})
    ok(gm_api.post(f"phases/{phase['id']}/end"))
    assert (news(), quests_of(player_api)) == ([LOST], {})


@pytest.mark.parametrize("is_paused", [False, True])
def test_a_hidden_quest_is_answered_as_an_unknown_one(story, gm_api, player_api, is_paused):
    hidden = [
        story.quest(opensAt=iso(after(hours=1))),
        story.quest(teamIds=[story.team("Duty")]),
        story.quest(requires=[story.quest("First")["id"]]),
    ]
    if is_paused:
        ok(gm_api.post("game/pause"))
    answers = [story.accept(player_api, quest) for quest in [{"id": uuid4()}, *hidden]]
    assert {(one.status_code, one.content) for one in answers} == {(404, answers[0].content)}
    assert list(quests_of(player_api)) == ["First"]


def test_one_deed_does_not_serve_the_sequel_that_it_opens(story, player_api, rival_api, hear):
    first = story.quest("First", assigned=True)
    story.quest("Second", assigned=True, requires=[first["id"]])
    news, others = hear(player_api), hear(rival_api)
    story.collect(player_api)
    assert quests_of(player_api) == {"First": ("completed", [1]), "Second": ("active", [0])}
    assert (news(), others()) == ([OPENED], [])
    story.collect(player_api)
    story.collect(player_api)
    assert xp(player_api) == [20]


def test_loops_are_refused_and_a_required_quest_stays(story, gm_api):
    first = story.quest("First")
    second = story.quest("Second", requires=[first["id"]])
    for wrong in (first["id"], second["id"], str(uuid4())):
        answer = gm_api.patch(f"quests/{first['id']}", title="Changed", requires=[wrong])
        assert invalid_fields(answer) == {"requires"}
    assert ok(gm_api.get("quests"))["items"] in ([first, second], [second, first])
    assert "Second" in gm_api.delete(f"quests/{first['id']}").json()["error"]["message"]
    for quest in (second, first):
        ok(gm_api.delete(f"quests/{quest['id']}"))


def test_only_the_first_win_and_a_deleted_winner_frees_no_place(story, gm_api, new_player_api, hear):
    quest = story.quest(assigned=True, maxCompletions=2)
    first, second, third = (new_player_api(name) for name in "ABC")
    news = hear(third)
    story.collect(first)
    assert (news(), third.me()["quests"][0]["placesLeft"]) == ([], 1)
    story.collect(second)
    story.collect(third)
    assert (xp(first, second, third), news(), quests_of(third)) == ([10, 10, 0], [LOST], {})
    assert quests_of(first) == {"Q": ("completed", [1])}
    delete_player(player=first.player)
    assert story.edit(quest, maxCompletions=3)["placesLeft"] == 1
    assert news() == [OPENED]


def test_lowering_the_bar_keeps_the_limit(story, player_api, rival_api):
    quest = story.quest(needs=2, assigned=True, maxCompletions=1)
    story.collect(player_api)
    story.collect(rival_api)
    story.edit(quest, objectives=[story.collecting(1)])
    assert xp(player_api, rival_api) == [10, 0]


def test_in_order_only_the_next_objective_counts(story, player_api):
    story.quest(objectives=[story.collecting(1, "Flash"), story.collecting(1)], ordered=True, assigned=True)
    story.collect(player_api)
    assert [one.get("locked") for one in player_api.me()["quests"][0]["objectives"]] == [None, True]
    story.collect(player_api, "Flash")
    assert quests_of(player_api) == {"Q": ("active", [1, 0])}
    story.collect(player_api)
    assert xp(player_api) == [10]


def test_an_assigned_quest_is_repeated_only_on_request(story, player_api):
    quest = story.quest(assigned=True, repeatable=True)
    story.collect(player_api)
    story.collect(player_api)
    ok(story.accept(player_api, quest))
    story.collect(player_api)
    assert xp(player_api) == [20]


def test_a_team_shares_its_progress_and_each_member_is_paid_once(story, new_player_api, hear):
    one, mate, enemy, loner, late = (new_player_api(name) for name in "ABCDE")
    duty, freedom = story.team("Duty", one, mate), story.team("Freedom", enemy)
    quest = story.quest(needs=2, shared=True, rewardItemId=str(make_type(story.game, "Medal").pk))
    news = hear(mate)
    for api in (one, enemy, loner):
        ok(story.accept(api, quest))
    story.collect(one)
    assert (news(), quests_of(mate)) == ([], {"Q": ("active", [1])})
    assert quests_of(enemy) == quests_of(loner) == {"Q": ("active", [0])}
    story.collect(mate)
    assert xp(one, mate, enemy) == [10, 10, 0]

    story.join(one, freedom)
    story.join(late, duty)
    assert [api.me()["quests"][0]["rewardXp"] for api in (one, late, enemy)] == [0, 0, 10]
    assert refusal(story.accept(late, quest)) == "NOT_AVAILABLE"
    for api in (one, enemy, loner, loner):
        story.collect(api)
    assert xp(one, mate, enemy, loner, late) == [10, 10, 10, 10, 0]
    assert list(one.bag().values()).count("Medal") == 1


def test_a_team_takes_one_place_and_a_newcomer_follows_its_story(story, new_player_api):
    one, mate, late = (new_player_api(name) for name in "ABC")
    duty = story.team("Duty", one, mate)
    first = story.quest("First", shared=True, assigned=True, maxCompletions=2)
    second = story.quest("Second", requires=[first["id"]])
    story.collect(one)
    assert story.edit(first)["placesLeft"] == 1
    story.join(late, duty)
    ok(story.accept(late, second))


def test_changing_sides_swaps_the_quests(story, player_api, hear):
    duty, freedom = story.team("Duty", player_api), story.team("Freedom")
    story.quest("Ours", needs=2, teamIds=[duty], assigned=True)
    story.quest("Theirs", teamIds=[freedom])
    story.collect(player_api)
    news = hear(player_api)
    story.join(player_api, freedom)
    story.collect(player_api)
    assert ({*news()}, quests_of(player_api)) == ({LOST, OPENED}, {"Theirs": ("available", [0])})
    assert "about" not in story.game.events.get(kind="progress.lost").data
    story.join(player_api, duty)
    assert quests_of(player_api) == {"Ours": ("active", [1])}


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("closesAt", {"opensAt": iso(after(hours=2)), "closesAt": iso(after(hours=1))}),
        ("maxCompletions", {"maxCompletions": 0}),
        ("teamIds", {"teamIds": [str(uuid4())]}),
        ("phaseId", {"phaseId": str(uuid4())}),
        ("objectives", {"objectives": [{"kind": "dance"}]}),
        ("objectives", {"objectives": [{"kind": "visit"}]}),
        ("objectives", {"objectives": [{"kind": "visit", "targetId": 7}]}),
        ("objectives", {"objectives": [{"kind": "confirm"}]}),
        ("objectives", {"objectives": [{"kind": "confirm", "text": "Sing", "targetId": 7}]}),
        ("objectives", {"objectives": [{"kind": "confirm", "text": "Sing", "seconds": 5}]}),
        ("objectives", {"objectives": [{"kind": "confirm", "text": "a" * 201}]}),
    ],
)
def test_bad_input_names_its_field(story, field, values):
    assert invalid_fields(story.try_quest(**values)) == {field}
    assert not Quest.objects.exists()


def test_plain_quests_cost_a_pickup_three_queries(game, player_api):
    quest = make_quest(game)
    item_id = make_type(game).pk
    for expected in (1, 3):
        with locked(game.pk) as lock, CaptureQueriesContext(connection) as queries:
            count_toward_quests(lock, player_api.player, item_id)
        assert len(queries) == expected
        ok(player_api.accept(quest))


def test_the_audit_finds_what_is_broken(gm_api, game, player_api):
    story = Story(gm_api)
    first = story.quest("First", maxCompletions=1, assigned=True)
    second = story.quest("Second", requires=[first["id"]])
    story.collect(player_api)
    with locked(game.pk) as lock:
        quest = Quest.objects.get(pk=first["id"])
        lock.emit("progress.completed", quest, player=player_api.player, limit=1)
        sequel = Quest.objects.get(pk=second["id"])
        lock.emit("progress.accepted", sequel, player=player_api.player, requires=[uuid4()])
    assert QuestRun.objects.get().completions == 1
    findings = " ".join(audit(game.pk))
    for words in (
        "places were taken",
        "history has 2",
        "not under way",
        "was paid for 2",
        "that it requires",
    ):
        assert words in findings
