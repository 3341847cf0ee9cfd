"""A client that says what it holds and where it looks is sent less, and its map stays true."""

import json
from contextlib import suppress
from random import Random

import pytest

from artifacts.actions import placing
from artifacts.models import Artifact
from game.pda import circle_counts, snapshots, window
from tests.support.api import PlayerApi, fix_at, invalid_fields, ok
from tests.support.factories import HERE, make_artifact, make_game, make_player, make_quest, north, pick_up
from tests.support.feed_rig import FeedRig
from tests.support.npcs import make_point, make_template
from tests.support.pda_model import PdaModel, assert_true_part, comparable, is_circle
from world.engine.refusals import Refusal
from world.games.actions import games
from world.geo.cells import Box, cell_at, cells_around, cells_in
from world.geo.geometry import Place, distance, random_place, travel
from world.quests.actions import quests
from world.teams import actions as teams

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def few_make_a_large_field(monkeypatch, db, clock):
    monkeypatch.setattr(circle_counts, "MOST_SENT", 6)
    monkeypatch.setattr(window, "MOST_IN_VIEW", 6)


def box_around(place, meters):
    return Box(*travel(place, 225, meters), *travel(place, 45, meters))


def fresh(player):
    return comparable(json.loads(snapshots.fresh_snapshot(player)))


@pytest.fixture
def line():
    """An artifact every 500 m to the north."""
    game = make_game(hold_seconds=0)
    artifacts = [make_artifact(game, north(500 * number)) for number in range(8)]
    rig, player = FeedRig(game), make_player(game)
    rig.join(player)
    rig.move(player, north(40))
    return rig, player, artifacts


def ids(*artifacts):
    return {artifact.marker_id for artifact in artifacts}


def test_a_large_field_is_sent_around_the_player_and_in_view_with_counts(line):
    rig, player, artifacts = line
    pda = rig.connect(player, partial=True, box=box_around(north(2000), 150))
    assert pda.markers.keys() == ids(artifacts[0], artifacts[4])
    assert pda.state["view"]["complete"] and sum(pda.state["counts"].values()) == 8

    rig.look(pda, box_around(north(3000), 150))
    rig.move(player, north(460))
    assert pda.markers.keys() == ids(artifacts[1], artifacts[6])

    rig.look(pda, Box(*travel(HERE, 225, 200), *travel(north(3500), 45, 200)))
    assert pda.markers.keys() == ids(artifacts[1]) and not pda.state["view"]["complete"]
    assert len(rig.pdas[player.pk].markers) == 8


def test_a_change_out_of_view_is_only_counted_and_not_before_the_round(line, clock):
    rig, player, artifacts = line
    pda = rig.connect(player, partial=True)
    pick_up(make_player(rig.game, "Fang"), artifacts[5])
    pda.heard.clear()
    rig.catch_up()
    assert pda.heard == []
    clock.tick(seconds=30)
    rig.catch_up()
    assert [message["type"] for message in pda.heard] == ["counts"]
    assert sum(pda.state["counts"].values()) == 7


def test_a_cursor_resumes_in_a_process_that_never_saw_the_client(line):
    rig, player, artifacts = line
    added = [make_artifact(rig.game, north(90)) for _ in range(2)]
    rig.catch_up()
    pda = rig.connect(player, partial=True)
    taken_tag = pda.markers[added[0].marker_id]["tag"]
    pick_up(make_player(rig.game, "Fang"), added[0])
    new = make_artifact(rig.game, north(100))

    restarted = FeedRig(rig.game)
    restarted.join(player)
    restarted.connect(player, partial=True, pda=pda)
    answer = pda.heard[-1]
    assert answer["gone"] == [taken_tag] and "game" not in answer
    assert [marker["id"] for marker in answer["markers"]] == [new.marker_id]
    assert pda.markers.keys() == ids(artifacts[0], added[1], new)


def test_a_cursor_that_is_too_far_behind_gets_a_whole_snapshot(line):
    _rig, player, artifacts = line
    answer = ok(PlayerApi(player).post("sync", cursor="unknown" * 9))
    assert "gone" not in answer and "game" in answer
    assert {marker["id"] for marker in answer["markers"]} == ids(artifacts[0])


def test_the_circles_fill_a_copy_of_the_field_and_keep_it(line):
    rig, player, artifacts = line
    api = PlayerApi(player)
    copy = {marker["id"]: marker["tag"] for marker in ok(api.post("circles"))["markers"]}
    assert copy.keys() == ids(*artifacts)
    gone = copy[artifacts[7].marker_id]
    pick_up(make_player(rig.game, "Fang"), artifacts[7])
    answer = ok(api.post("circles", cursor="".join(copy.values())))
    assert (answer["gone"], answer["markers"]) == ([gone], [])


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"cursor": "short"}, "cursor"),
        ({"cursor": 'a"b,c d'}, "cursor"),
        ({"view": {"south": 2, "west": 0, "north": 1, "east": 1}}, "view"),
    ],
)
def test_a_bad_cursor_or_view_is_named(body, field):
    assert invalid_fields(PlayerApi(make_player(make_game())).post("sync", **body)) == {field}


def test_a_range_hides_far_circles_on_every_way_to_ask(line):
    rig, player, artifacts = line
    pda, api = rig.connect(player, partial=True, box=box_around(north(2000), 150)), PlayerApi(player)
    games.update_game(game=rig.game, marker_range_meters=600)
    rig.catch_up()
    view = box_around(north(2000), 150)._asdict()
    answers = [api.get("me"), api.post("location", **fix_at(north(40))), api.post("sync", view=view)]
    for markers in (ok(answer)["markers"] for answer in (*answers, api.post("circles"))):
        assert {marker["id"] for marker in markers} == ids(*artifacts[:2])
    assert pda.markers.keys() == rig.pdas[player.pk].markers.keys() == ids(*artifacts[:2])
    assert pda.state["counts"] == ok(answers[2])["counts"] == {}
    assert fresh(make_player(rig.game, "Nowhere"))["markers"] == {}


def test_an_artifact_out_of_range_is_not_announced():
    game = make_game(marker_range_meters=50, hold_seconds=0)
    rig, near, far = FeedRig(game), make_player(game), make_player(game, "Fang")
    artifact = make_artifact(game, respawn_enabled=True, respawn_radius_meters=0)
    pick_up(make_player(game, "Ghost"), artifact)
    pdas = [rig.join(near), rig.join(far)]
    rig.move(near, HERE)
    rig.move(far, north(150))
    placing.respawn_now(artifact=Artifact.objects.get())
    rig.catch_up()
    assert [bool(pda.notices) for pda in pdas] == [True, False]


@pytest.mark.parametrize("place", [HERE, Place(0, 179.9995), Place(-0.0001, -180), Place(78, 15)])
def test_the_cells_around_a_place_hold_all_within_reach(place):
    cells = cells_around(place, 180)
    assert all(cell_at(*travel(place, bearing, 180)) in cells for bearing in range(0, 360, 15))
    assert cell_at(*travel(place, 0, 500)) not in cells


def test_a_view_of_the_whole_earth_is_too_large_to_list():
    assert cells_in(Box(-90, -180, 90, 180)) is None


class Play:
    """A player with a socket of each kind and a poller, on a field that grows and shrinks."""

    def __init__(self, seed, clock):
        self.dice, self.clock = Random(seed), clock
        self.game = make_game(hold_seconds=0, inventory_slots=200)
        self.teams = [teams.create_team(game=self.game, name=name) for name in ("Duty", "Freedom")]
        self.player, self.rival = make_player(self.game), make_player(self.game, "Fang")
        self.quest = make_quest(self.game, {"Flash": 99})
        for _ in range(5 + 5 * (seed % 3)):
            self.spawn()
        make_point(self.game, HERE, make_template(self.game))
        self.place, self.box = HERE, None
        self.socket, self.poller = PdaModel(), PdaModel()
        self.restart()

    def somewhere(self):
        return random_place(HERE, 600, self.dice)

    def artifact(self):
        return self.dice.choice(Artifact.objects.order_by("name"))

    def spawn(self):
        only_for = [str(team.pk) for team in self.teams if self.dice.random() < 0.2]
        values = {"name": str(self.dice.random()), "respawn_enabled": True, "team_ids": only_for}
        make_artifact(self.game, self.somewhere(), self.dice.choice(["Flash", "Moonlight"]), **values)

    def take(self):
        pick_up(self.rival, self.artifact())

    def respawn(self):
        placing.respawn_now(artifact=self.artifact())

    def shift(self):
        placing.edit_artifact(
            artifact=self.artifact(), place=self.dice.choice([self.place, self.somewhere()])
        )

    def delete(self):
        if Artifact.objects.count() > 3:
            placing.delete_artifact(artifact=self.artifact())

    def walk(self):
        self.place = self.dice.choice([random_place(self.place, 60, self.dice), self.artifact().place])
        self.rig.move(self.player, self.place)

    def look(self):
        self.box = self.dice.choice([None, *(box_around(self.somewhere(), size) for size in (99, 400, 9999))])
        self.rig.look(self.socket, self.box)

    def change_rules(self):
        choices = {"marker_range_meters": [None, None, None, 300, 5000], "markers": ["all", "all", "quest"]}
        games.update_game(game=self.game, **{name: self.dice.choice(one) for name, one in choices.items()})

    def change_sides(self):
        teams.change_team(player=self.player, team=self.dice.choice([None, *self.teams]))

    def accept(self):
        quests.accept_quest(player=self.player, quest=self.quest)

    def restart(self):
        self.rig = FeedRig(self.game)
        self.rig.join(self.player)
        self.rig.connect(self.player, partial=True, box=self.box, pda=self.socket)

    def step(self):
        often = [self.spawn, self.take, self.respawn, self.shift, self.walk, self.walk, self.look] * 2
        with suppress(Refusal):
            self.dice.choice(
                [*often, self.delete, self.change_rules, self.change_sides, self.accept, self.restart]
            )()

    def check(self):
        self.clock.tick(seconds=30)
        self.rig.catch_up()
        body = {"cursor": self.poller.cursor, "view": self.box and self.box._asdict()}
        self.poller.receive([{"type": "snapshot", **ok(PlayerApi(self.player).post("sync", **body))}])
        whole, seen = fresh(self.player), self.rig.feed.viewers[self.player.pk].sighting
        assert self.rig.pdas[self.player.pk].state == whole
        self.game.refresh_from_db()
        for key, circle in ((key, one) for key, one in whole["markers"].items() if is_circle(one)):
            place = Place(circle["latitude"], circle["longitude"])
            meters = distance(seen.fix.place, place) if seen else 10**6
            assert meters <= (self.game.marker_range_meters or 10**6)
            box = self.box
            in_box = (
                box and box.south <= place.latitude <= box.north and box.west <= place.longitude <= box.east
            )
            for pda in (self.socket, self.poller):
                assert key in pda.markers or not (meters <= 150 or (in_box and pda.state["view"]["complete"]))
        for pda in (self.socket, self.poller):
            assert_true_part(pda.state, whole)
        assert self.socket.state["counts"] == self.poller.state["counts"]
        if self.socket.state["view"]["cells"] is not None:
            artifacts = [one for one in whole["markers"].values() if one["kind"] == "artifact"]
            assert sum(self.socket.state["counts"].values()) == len(artifacts)


@pytest.mark.parametrize("seed", range(4))
def test_a_snapshot_plus_messages_equals_its_part_of_a_fresh_snapshot(seed, clock):
    play = Play(seed, clock)
    for _ in range(90):
        play.step()
        if play.dice.random() < 0.4:
            play.check()
