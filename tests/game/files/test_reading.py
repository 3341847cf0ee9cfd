import pytest
from django.core.exceptions import ValidationError

from collectibles.rules import RuleDefinition, SpawnDefinition
from game.files import formats
from world.files.text import MAX_BYTES, File, decode, encoding_of

KEYED = """
[evolving]
1 = { to = 2, minutes = 5 }
[room.4]
spawns = [{ id = 1, item = 1, x = 10, y = 20.5, respawn = 3, variance = 9 }]
"""
TABLES = "[[evolving]]\nfrom=1\nto=2\nminutes=5\n"
TABLES += "[[room.4]]\nindex=1\nitem_id=1\nx=10\ny=20.5\nrespawn=3\nvariance=9"


def read(name, text):
    return formats.read(File(name, text.encode())).content


def problems(name, text):
    with pytest.raises(ValidationError) as refusal:
        read(name, text)
    return refusal.value.messages


def test_all_formats_give_the_same_definitions():
    keyed = read("a.toml", KEYED)
    assert keyed.spawns == {(4, 1): SpawnDefinition(1, 10, 20.5, 3, 9)}
    assert keyed.rules == {1: RuleDefinition(2, 5)}
    assert read("b.TOML", TABLES) == keyed
    room = "[Walls]\n???\n[ collectibles ]\n"
    room += "1  Original_ID = 1\n1 X: 10\n1y=20,5\n1 respawn=3 ; min\n1 VarSpawn='9'"
    assert read("4.default", room).spawns == keyed.spawns
    assert read("e.data", "[1]\nNEXT = 2 # soon\nminutes=5").rules == keyed.rules


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Größe", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")]
    + [("Подвал", "cp1251")],
)
def test_how_a_file_was_saved_makes_no_difference(name, encoding, newline):
    text = f'[items]\n1 = "{name}"\n'
    assert decode(File("a", text.replace("\n", newline).encode(encoding))) == text


@pytest.mark.parametrize(
    ("text", "saved", "named"),
    [
        ("name,lat\nКП1,1\nКП2,2\nМлин,3\nКП3,4\n", "cp1251", "windows-1251"),
        ("Michał Wiśniewski\nPaweł Żółć\n", "cp1250", "windows-1250"),
        ("Jörg\nRenée\n", "cp1252", "windows-1252"),
        ("Назва\nМлин\n", "utf-16-le", "utf-16le"),
        ("Назва\nМлин\n", "utf-16-be", "utf-16be"),
        ("\ufeffМлин\n", "utf-16-be", "utf-16"),
        ("Fox\n", "ascii", "utf-8"),
    ],
)
def test_the_encoding_is_detected_and_named(text, saved, named):
    file = File("a", text.encode(saved))
    assert (decode(file), encoding_of(file)) == (text.lstrip("\ufeff"), named)


def test_a_chosen_encoding_holds_and_a_wrong_one_is_refused():
    assert decode(File("a", "Ян".encode("cp1251"), "cp1251")) == "Ян"
    for encoding, reason in [("klingon", "is unknown"), ("utf-8", "not readable"), ("hex", "not readable")]:
        with pytest.raises(ValidationError, match=reason):
            decode(File("a", b"\xdf\xed", encoding))


def test_toml_pasted_from_a_web_page_is_read():
    pasted = "```toml" + KEYED.replace(" ", "\xa0") + 'name = "A\xa0B"\n```\n'
    assert read("a.toml", pasted).spawns == read("a.toml", KEYED).spawns
    assert read("a.toml", pasted).rooms == {4: "A\xa0B"}


def test_every_problem_of_a_toml_file_is_reported_at_once():
    text = """
    [evolving]
    1 = { to = 2, minutes = 5 }
    2 = { to = 1, minutes = 5 }
    [room.4]
    spawns = [
        { id = 1, item = 1, x = 1, y = 1, respawn = -3 },
        { id = 1, item = 1, x = 1, respwan = 3 },
    ]"""
    assert problems("a.toml", text) == [
        "a.toml, room 4, id 1: respawn must be from 0 to 527040, not -3.",
        "a.toml, room 4, id 1: unknown key 'respwan'. Did you mean 'respawn'?",
        "a.toml, room 4, id 1: y is missing.",
        "a.toml, room 4, id 1: duplicate id: the room already has a spawn with it.",
        "a.toml: the evolution rules form a loop: 1 → 2 → 1.",
    ]


def test_problems_of_an_ini_file_name_their_lines():
    assert problems("4.default", "[Collectibles]\n1 original id=1\n1 x=1,500\n1 x=2\n1 y=1") == [
        "4.default, room 4, id 1, line 4: duplicate key 'x'.",
        "4.default, room 4, id 1, line 3: x must be a number, not '1,500'.",
        "4.default, room 4, id 1: respawn is missing.",
    ]


BAD_FILES = [
    ("a.toml", "", "empty"),
    ("a.toml", "[room.1]\nspawns = [,", "line 2"),
    ("a.toml", "a = " + "[" * 5000, "nested too deeply"),
    ("a.toml", "a." * 5000 + "a = 1", "nested too deeply"),
    ("a.toml", "[rooms.1]", "Did you mean 'room'?"),
    ("a.toml", "room = 3", "expected a table"),
    ("a.toml", KEYED.replace("x = 10", "x = nan"), "x must be from"),
    ("a.toml", KEYED.replace("x = 10", "x = true"), "x must be a number"),
    ("a.toml", KEYED.replace("id = 1", "id = 1.5"), "whole number"),
    ("a.toml", KEYED.replace("variance", "start_hour"), "both start_hour and end_hour"),
    ("a.toml", '[items]\n1 = "a\\u0000b"', "one line"),
    ("a.toml", "#" * (MAX_BYTES + 1), "larger than 20 MB"),
    ("a.toml", "PK\3\4\0 and so on", "not readable text"),
    ("a.pdf", "", "must end in"),
    ("cellar.default", "[Collectibles]", "room's number"),
    ("4.default", "[Colectibles]\n1 x=1", "Did you mean [Collectibles]?"),
    ("e.data", "[1]\nNext=2\nMinutes=1\n[1]\nNext=3\nMinutes=1", "line 4: duplicate rule"),
]


@pytest.mark.parametrize(("name", "text", "expected"), BAD_FILES, ids=[case[2] for case in BAD_FILES])
def test_a_bad_file_is_refused_with_its_reason(name, text, expected):
    [problem] = problems(name, text)
    assert problem.startswith(name)
    assert expected in problem
