from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from openpyxl import Workbook

from game.files.players import import_players, read_roster
from tests.support.factories import history, make_player
from world.actions.joining import open_pda
from world.files.summaries import Outcome
from world.files.text import File
from world.players.actions import check_in, last_check_in, undo_check_in


def table(text):
    return File("a.csv", text.encode())


def names(game):
    return sorted(game.players.values_list("name", flat=True))


@pytest.mark.parametrize(
    "text",
    [
        '"Timestamp","Your name","Team"\n"2031/02/03 9:12:03 AM","Ann Lee","Red"\n"2031/02/04","Bob","Red"',
        "Zeitstempel,Wie heißt du?\n03.02.2031 09:12,Ann Lee\n03.02.2031 09:13,Bob",
        "#,Full name\n1,Ann Lee\n2,Bob",
        "1,Ann Lee\n2,Bob",
        "Lp.;Gracz\n1;Ann Lee\n2;Bob",
        "Vorname;Name\nAnn;Lee\nBob;",
        "Прізвище;Ім’я\nLee;Ann\n;Bob",
        "Last name,First name,Callsign\nLee,Ann,-\nRoe,Robert,Bob",
        "Team name,Emergency contact name,Name\nRed,Eve,Ann Lee\nRed,Eve,Bob",
        "Name;Notes\nAnn Lee;a mask, a vest, a radio\nBob;late, no nuts",
        "sep=;\r\nSaturday;\r\n\r\nTeam;Name\r\nRed; Ann  Lee \r\nTeam;Name\r\nBlue;Bob\r\n;\r\n",
        "Roster\nName\nAnn Lee\nBob",
        "Zone,1 May\nTeam,Name\nRed,Ann Lee\nRed,Bob",
        "ann@example.org,Ann Lee\nbob@example.org,Bob",
    ],
)
def test_ordinary_tables_give_their_players(text):
    assert read_roster(table(text)).names == ["Ann Lee", "Bob"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "Ann\nPlayer\nBob", ["Ann", "Player", "Bob"]),
        ("a.txt", "Player\nBob", ["Player", "Bob"]),
        ("a.txt", "Team\tName\nRed\tBob", ["Bob"]),
        ("a.txt", "Name\nBob", ["Bob"]),
        ("a.txt", 'No Name\nDoe, Jane\n\t"Wolf"; Ann\n007', ["No Name", "Doe, Jane", '"Wolf"; Ann', "007"]),
        ("a.csv", "Ann,Red\nPlayer,Blue", ["Ann", "Player"]),
        ("a.txt", "```\nJo\u0308rg\u200b\n\x1b[32mAnn\x1b[0m\n```", ["Jörg", "Ann"]),
        ("a.csv", "Nick,Red\nBob,Blue", ["Nick", "Bob"]),
        ("a.csv", "Name\nDoe, Jane\nRoe, Bob", ["Doe, Jane", "Roe, Bob"]),
    ],
)
def test_a_heading_is_told_from_a_name(name, text, expected):
    assert read_roster(File(name, text.encode())).names == expected


def test_a_workbook_is_read_from_the_sheet_with_names():
    book, saved = Workbook(), BytesIO()
    book.active.append(["Bring boots"])
    sheet = book.create_sheet("Saturday")
    for row in (["No.", "Callsign"], [1, "Лис"], [2, 47]):
        sheet.append(row)
    book.save(saved)
    roster = read_roster(File("a.xlsx", saved.getvalue()))
    assert (roster.names, roster.notes[-1]) == (["Лис", "47"], "The sheet “Saturday” was read.")


@pytest.mark.parametrize(
    ("columns", "name"), [(["skip", "name"], "Red"), (["team"], "Red"), (["name"], "Ann")]
)
def test_columns_are_chosen_by_role_or_by_heading(columns, name):
    assert read_roster(table("#,Team,Name\n1,Red,Ann"), columns).names == [name]


def test_the_summary_tells_what_was_read_and_a_dry_run_adds_nobody(game):
    make_player(game, name="Bob")
    files = [table("Name,Team\nAnn,Red\nBOB,Red\n,Blue\nAnn,Blue")]
    planned = import_players(game, files, dry_run=True)
    assert names(game) == ["Bob"]
    assert import_players(game, files) == planned
    assert names(game) == ["Ann", "Bob"]
    assert {outcome: [entry.what for entry in entries] for outcome, entries in planned.entries.items()} == {
        Outcome.ADDED: ["Ann"],
        Outcome.PRESENT: ["BOB", "Ann"],
        Outcome.LEFT_OUT: ["Row 4 gives no player: Blue"],
        Outcome.NOTE: [
            "New teams: Red.",
            "On the list twice, with one card: Ann.",
            "Encoding: utf-8.",
            "Columns used: Name, Team.",
        ],
    }


@pytest.mark.parametrize(
    ("text", "columns", "reason"),
    [
        ("", [], "between 1 and"),
        pytest.param("a\n" * 6000, [], "between 1 and", id="too many"),
        ("1,2\n3,4", [], "no names were found"),
        ("Name\nAnn", ["rank"], "does not fit"),
        ('Name,Team\n"Ann,Red\nBob,Red', [], "quote is not closed"),
        ("PK\3\4 and so on", [], "a.csv"),
    ],
)
def test_a_bad_list_adds_nobody(game, text, columns, reason):
    with pytest.raises(ValidationError, match=reason):
        import_players(game, [table(text)], columns=columns)
    assert names(game) == []


def test_undo_removes_only_the_last_check_ins_players_who_have_not_joined(game):
    check_in(game=game, names=["Early"])
    stale = last_check_in(game).number
    (joined, _waiting), _known = check_in(game=game, names=["Joined", "Waiting", "early"])
    make_player(game, name="By hand")
    open_pda(player=joined)
    with pytest.raises(ValidationError, match="no longer the last"):
        undo_check_in(game=game, number=stale)
    for expected in (["Waiting"], []):
        assert [one.name for one in undo_check_in(game=game, number=last_check_in(game).number)] == expected
    assert names(game) == ["By hand", "Early", "Joined"]
    assert history(game, "player.deleted") == ["player.deleted"]


def test_a_long_list_takes_few_queries(game, django_assert_max_num_queries):
    with django_assert_max_num_queries(30):
        check_in(game=game, names=[f"Player {number}" for number in range(500)])
    assert game.players.count() == 500
