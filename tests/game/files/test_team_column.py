import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from game.files.players import import_players, read_roster
from tests.game.files.test_check_in_page import add, upload
from tests.support.admin import Admin
from world.files.text import File
from world.players.actions import last_check_in, undo_check_in
from world.teams.actions import create_team


def table(text):
    return File("list.csv", text.encode())


def teams_in(roster):
    return {one.name: one.team for one in roster.entrants if one.team}


def sides(game):
    return dict(game.players.values_list("name", "team__name"))


@pytest.mark.parametrize(
    "heading",
    [
        "Team",
        "Team name",
        "Faction",
        "Your faction (if any)",
        "Team/Faction",
        "Fraktion",
        "Mannschaft",
        "Teamname",
        "Команда",
        "Назва команди",
        "Фракція",
        "Угруповання",
    ],
)
def test_the_column_is_found(heading):
    assert teams_in(read_roster(table(f"{heading},Name\nRed,Ann\n-,Bob\n,Cy"))) == {"Ann": "Red"}


def test_a_faction_goes_before_a_club_and_a_leader_is_no_team():
    assert teams_in(read_roster(table("Name,Team,Faction\nAnn,Club,Duty"))) == {"Ann": "Duty"}
    assert teams_in(read_roster(table("Name,Team leader\nAnn,Bob"))) == {}


@pytest.mark.parametrize("columns", [["team", "name"], ["Name", "Team"]])
def test_it_can_be_chosen(columns):
    assert teams_in(read_roster(table("Team,Name\nRed,Ann"), columns)) == {"Ann": "Red"}


def test_the_preview_names_new_teams_and_the_cards_carry_them(game, player):
    admin = Admin(game)
    create_team(game=game, name="Duty")
    preview = upload(admin, b"Name,Team\nAnn,duty\nBob,<Free>\nCy,<FREE>\nDi,\nStrelok,Loners")
    assert ("New teams: &lt;Free&gt;." in preview.text, game.teams.count()) == (True, 1)
    add(admin, preview)
    assert sides(game) == {"Ann": "Duty", "Bob": "<Free>", "Cy": "<Free>", "Di": None, "Strelok": None}
    assert len({team.color for team in game.teams.all()}) == game.teams.count() == 2
    assert admin.text("/admin/check-in/cards/").count("&lt;Free&gt;") == 2

    undo_check_in(game=game, number=last_check_in(game).number)
    assert [team.name for team in game.teams.all()] == ["Duty"]


@pytest.mark.parametrize("teams", [[f"T{number}" for number in range(101)], ["Red", "x" * 101]])
def test_too_many_teams_or_too_long_a_name_adds_nothing(game, teams):
    rows = "".join(f"\nP{number},{team}" for number, team in enumerate(teams))
    with pytest.raises(ValidationError, match="at most 100"):
        import_players(game, [table(f"Name,Team{rows}")])
    assert (game.players.count(), game.teams.count()) == (0, 0)


def test_a_team_costs_no_query_of_its_own(game):
    rows = "".join(f"\nP{number},T{number % 50}" for number in range(100))
    with CaptureQueriesContext(connection) as queries:
        import_players(game, [table(f"Name,Team{rows}")])
    assert (game.teams.count(), len(queries) < 30) == (50, True)


def test_a_team_that_is_named_after_a_colour_gets_it(game):
    import_players(game, [table("Name,Team\nAnn,Loners\nBob,Team Rot\nCy,Сині")])
    colors = {"Loners": "#2ca02c", "Team Rot": "#d62728", "Сині": "#1f77b4"}
    assert dict(game.teams.values_list("name", "color")) == colors
