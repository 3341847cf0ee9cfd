"""The teams and phases of artifacts, NPC points and tags, in clones and files."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from artifacts.models import Artifact
from game.audit import audit
from game.files import formats
from game.files.places.planning_choices import Choices
from spawns.models import SpawnPoint
from tags.actions import KEEP_CODES, make_tags
from tags.models import ScanTarget, Tag
from tests.support.factories import make_artifact
from tests.support.npcs import make_point
from world.files.text import File
from world.games.actions.cloning import clone_game
from world.models import Phase
from world.phases.actions import phases
from world.quests.actions import quests
from world.quests.models import Quest
from world.quests.queries.objectives import Goal
from world.teams import actions as teams


@pytest.fixture
def story(game, clock):
    night = phases.start_phase(phase=phases.create_phase(game=game, name="Night"))
    audience = {"team_ids": [str(teams.create_team(game=game, name="Red").pk)], "phase": night}
    make_artifact(game, duration=timedelta(hours=1), **audience)
    make_point(game, **audience)
    (tag,) = make_tags(game=game, **audience)
    quests.save_quest(quest=Quest(game=game), goals=[Goal(tag, 1, "scan")], title="Look", **audience)
    return game


def load(game, name, content, **choices):
    formats.import_files(game, [File(name, content)], Choices(**choices), by="gm", dry_run=False)


def assert_is_a_fresh_copy(copy):
    own = ([str(copy.teams.get().pk)], Phase.objects.get(game=copy))
    artifact, *_others = rows = [model.objects.get(game=copy) for model in (Artifact, SpawnPoint, Tag)]
    assert [(row.team_ids, row.phase) for row in rows] == [own] * 3
    assert ScanTarget.objects.get(objective__quest__game=copy).tag == rows[2]
    assert artifact.state == "dormant"
    phases.start_phase(phase=own[1])
    artifact.refresh_from_db()
    assert (artifact.state, artifact.expires_at - artifact.starts_at) == ("hidden", timedelta(hours=1))
    assert not audit(copy.pk)


@pytest.mark.parametrize("choices", [(), (KEEP_CODES,)])
def test_a_clone(story, choices):
    copy = clone_game(source=story, name="Again", slug="again", starts_at=None, choices=choices)
    assert_is_a_fresh_copy(copy)
    assert (Tag.objects.get(game=copy).code == Tag.objects.get(game=story).code) == bool(choices)


def test_a_whole_games_file(story, other_game):
    load(other_game, "a.zip", formats.export(story, "a.zip"))
    assert_is_a_fresh_copy(other_game)


@pytest.mark.parametrize("name", ["a.csv", "a.geojson", "a.kml", "a.gpx"])
def test_a_file_of_places_keeps_teams_by_name_or_is_refused(story, other_game, name):
    content = formats.export(story, name)
    with pytest.raises(ValidationError, match="no team"):
        load(other_game, name, content)
    red = teams.create_team(game=other_game, name="red")
    load(other_game, name, content)
    for model in (Artifact, SpawnPoint):
        assert model.objects.get(game=other_game).team_ids == [str(red.pk)]


@pytest.mark.parametrize("name", ["a.csv", "a.geojson", "a.kml", "a.gpx"])
@pytest.mark.parametrize("has_it", [False, True])
def test_a_file_of_places_keeps_spawns_in_their_phase(story, other_game, name, has_it):
    teams.create_team(game=other_game, name="Red")
    if has_it:
        phases.create_phase(game=other_game, name="night")
    file = File(name, formats.export(story, name))
    assert ("is new" in str(formats.import_files(other_game, [file], by="").entries)) != has_it
    night = Phase.objects.get(game=other_game)
    assert {model.objects.get(game=other_game).phase for model in (Artifact, SpawnPoint)} == {night}
    assert Artifact.objects.get(game=other_game).state == "dormant"
    assert set(formats.import_files(other_game, [file], by="").entries) - {"note"} == {"present"}
    assert not audit(other_game.pk)


def test_a_game_with_no_teams_ignores_a_faction_column(game):
    file = File("a.csv", b"type,lat,lng,faction,phase\nDog,51.4,30.1,Mutants,2\n")
    summary = formats.import_files(game, [file], Choices(role="npcs"), by="gm")
    assert "Not used for npcs: phase, teams." in str(summary.entries)
    assert not Phase.objects.exists()
    assert SpawnPoint.objects.get().team_ids == []
