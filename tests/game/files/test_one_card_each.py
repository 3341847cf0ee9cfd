import pytest

from game.files.players import import_players, read_roster
from tests.game.files.test_check_in_page import add, upload
from tests.game.files.test_team_column import sides, table
from tests.support.admin import Admin
from world.files.summaries import Outcome

GHOSTS = "Email,Name,Callsign,Faction\na@x.org,Mara Voss,Ghost,Duty\nb@x.org,Ilya Brandt,ghost,Freedom\n"
FORMS = "ID,Start time,Completion time,Email,Name,"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GHOSTS + "c@x.org,Mara Voss,Ghost,Duty", {"Ghost": "Duty", "ghost (2)": "Freedom"}),
        ("Email,Callsign\na@x.org,Ghost\nb@x.org,Ghost\nA@x.org,Ghost", {"Ghost": None, "Ghost (2)": None}),
        (
            "Name,Phone\nAnn,+49 170 1234567\nAnn,0170/1234567\nAnn,0171 7654321",
            {"Ann": None, "Ann (2)": None},
        ),
        ("Email,Name\nmum@x.org,Ann\nmum@x.org,Bob", {"Ann": None, "Bob": None}),
        ("Name,Callsign,Team\nAnn Lee,,\nAnn Lee,Wolf,Red", {"Wolf": "Red"}),
        ("Name\nAnn\n\u200eAnn\n\u202aAnn\u202c\nA\xadnn\nA\u200dnn", {"Ann": None}),
        (
            "Name,Callsign,Team\nAnn,N/A,none\nBob,None,No preference\nCy,Any,any",
            dict.fromkeys(["Ann", "Bob", "Any"]),
        ),
        ("Name;Rufname;Fraktion\nAnn;keiner;egal\nBob;k. A.;Weiß nicht", {"Ann": None, "Bob": None}),
        ("ПІБ;Позивний;Команда\nЯн;немає;без різниці\nЛев;-;будь-яка", {"Ян": None, "Лев": None}),
        ("Callsign,First name,Last name,Full name\n,Ann,Na,\n,,,Bob Roe", {"Ann Na": None, "Bob Roe": None}),
        (
            FORMS + "Name2\n1,,,anonymous,,Ann\n2,,,b@x.org,Office PC,Bob\n3,,,c@x.org,Cy,",
            dict.fromkeys(["Ann", "Bob", "Cy"]),
        ),
        (FORMS + "Wie heißt du?\n1,,,anonymous,,Ann", {"Ann": None}),
        ("Name,Do you have a callsign?,What callsign does your team know?\nAnn,Yes,Wolf", {"Wolf": None}),
        ("Name,Who is your team leader?,Which team do you want to play for?\nAnn,Bob,Red", {"Ann": "Red"}),
        ("Name;Für welche Fraktion möchtest du spielen?\nAnn;Rot", {"Ann": "Rot"}),
        ("Як вас звати?;За яку команду хочете грати?\nЯн;Воля", {"Ян": "Воля"}),
        (
            "Status,Name\ncanceled,Ann\nexpired,Bob\npaid,Ann\nNot Attending,Cy\npending,Di",
            {"Ann": None, "Di": None},
        ),
        ("Bestellstatus;Name\nstorniert;Ann\nteilweise erstattet;Bob", {"Bob": None}),
        ("Статус квитка;Ім'я\nСкасовано;Ян\nОплачено;Лев", {"Лев": None}),
        ("Name,Cancelled,Photo consent\nAnn,yes,\nBob,no,declined", {"Bob": None}),
        (
            "Email,Attendee name,Invoice address name\na@x.org,,Ann\na@x.org,,Ann",
            {"Ann": None, "Ann (2)": None},
        ),
    ],
)
def test_every_person_gets_one_card_however_often_the_list_is_given(game, text, expected):
    for _again in range(2):
        import_players(game, [table(text)])
        assert sides(game) == expected


def test_a_list_in_another_order_finds_each_namesake_again(game):
    import_players(game, [table(GHOSTS)])
    import_players(game, [table("Name,Callsign,Allergies\nTom Reed,Ghost,\nIlya Brandt,Ghost,Nuts")])
    assert dict(game.players.values_list("name", "details__values")) == {
        "Ghost": {"realName": "Mara Voss"},
        "ghost (2)": {"realName": "Ilya Brandt", "medical": "Nuts"},
        "Ghost (3)": {"realName": "Tom Reed"},
    }


def test_the_preview_and_the_cards_say_who_is_who(game):
    admin = Admin(game)
    preview = upload(admin, (GHOSTS + "c@x.org,Tom Reed,Pike,Duty\n" * 2).encode())
    assert "Ghost · Mara Voss; ghost (2) · Ilya Brandt." in preview.text
    assert "On the list twice, with one card: Pike · Tom Reed." in preview.text
    add(admin, preview)
    cards = admin.text("/admin/check-in/cards/")
    assert [name in cards for name in ("Mara Voss", "Ilya Brandt", "Tom Reed")] == [True, True, False]


def test_a_void_ticket_is_named(game):
    summary = import_players(game, [table("Status,Name,Callsign\ncanceled,Ilya Brandt,Pike")])
    assert [one.what for one in summary.entries[Outcome.LEFT_OUT]] == [
        "Row 2 is left out as “canceled”: Pike · Ilya Brandt"
    ]


@pytest.mark.parametrize(
    "headings",
    [
        "Callsign;Your name;Mobile number;Emergency contact name;Emergency contact phone;Any allergies?",
        "Rufname;Name;Handynummer;Notfallkontakt;Notfallnummer;Medizinische Hinweise für den Notfall",
        "Позивний;ПІБ;Номер телефону;Контактна особа;Екстрений телефон;Алергії чи хвороби",
    ],
)
def test_the_usual_details_are_found(headings):
    rows = "\nWolf;Ann Lee;0170 1234567;Eve;0171 7654321;Asthma\nPike;Bob;;;;none"
    assert [one.details for one in read_roster(table(headings + rows)).entrants] == [
        {
            "realName": "Ann Lee",
            "phone": "0170 1234567",
            "emergencyContact": "Eve; 0171 7654321",
            "medical": "Asthma",
        },
        {"realName": "Bob"},
    ]
