"""Finds the headings of a list of players, and the columns that hold their names, teams and details."""

import re
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from game.files.places.collector import label
from game.files.places.columns import HEAD_ROWS, Row
from game.files.player_answers import is_void, is_yes_or_no
from game.files.player_answers import words as _words
from world.rules.names import name_key

SKIP = "skip"
TEAM = "team"
ROLES = {
    SKIP: gettext_lazy("Something else"),
    "callsign": gettext_lazy("Callsign"),
    "name": gettext_lazy("Name"),
    "first": gettext_lazy("First name"),
    "last": gettext_lazy("Last name"),
    "spare": gettext_lazy("Name, where that is missing"),
    "buyer": gettext_lazy("Who bought the ticket"),
    TEAM: gettext_lazy("Team"),
    "status": gettext_lazy("The ticket's status"),
    "email": gettext_lazy("E-mail address"),
    "phone": gettext_lazy("Phone"),
    "contact": gettext_lazy("Emergency contact"),
    "medical": gettext_lazy("Medical note"),
}
NAME_ROLES = ("first", "name", "last", "spare")
_TITLE_ROWS = 10
_URGENT = r"emergency|notfall\w*|екстрен\w+|надзвичайн\w+"
_REACH = r"\w*(contact|kontakt|phone|telefon|number|nummer|call|контакт|телефон|номер)\w*"
# The first that is found in a heading decides, so "Team name" is no player's name.
_HEADINGS = {
    "urgent": rf"({_URGENT}) {_REACH}",
    "medical": r"medical(?! (training|kit|role))|medications?|allerg\w+|health|illness\w*"
    r"|medizin\w+|\w*medikament\w*"
    r"|gesundheit\w*|\w*erkrankung\w*|krankheit\w*|медичн\w+|алергі\w+|здоровя|хвороб\w*|захворюван\w+|ліки",
    "contact": rf"{_URGENT}|next of kin|^ice|parents?|guardians?|kontaktperson|erziehungsberechtigt\w+"
    r"|контактн\w+ особ\w+|довірен\w+ особ\w+|родич\w*|близьк\w+",
    "buyer": r"(invoice|billing|buyer|purchaser|rechnung\w*|käufer\w*|besteller\w*)s? (\w+ ){0,2}\w*name"
    r"|name (des|of the) (käufers|bestellers|buyer)|імя (покупця|платника)",
    "whole": r"first (name )?(and )?last( name)?|vor (und )?nachname|full name|vollständiger name|піб|фио"
    r"|real name|(echter|bürgerlicher) name|klarname|realname|справжнє імя",
    "group": r"team\w*|faction|squad|group|club|gruppe|fraktion|verein\w*|команд\w+|фракці\w+|угруп\w+",
    "email": r"e ?mail\w*|пошт[аи]",
    "phone": r"(tele|cell)?phone|mobile|cell|tel|telefon\w*|handy\w*|mobil(nummer|telefon|funk\w*)?|rufnummer"
    r"|whatsapp|contact number|телефон\w*|тел|мобільн\w+",
    SKIP: r"contact|kontakt\w*|timestamp|zeitstempel|позначка часу|отметка времени|date|datum|дата|notes?"
    r"|notizen|примітки|id|nr|no|number|nummer|номер|(event|seat|product|ticket|company|file) name",
    "callsign": r"call ?signs?|nick ?names?|rufname|rufzeichen|funkname|spitzname|позивн\w+|позывн\w+"
    r"|нікнейм|псевдо\w*|pseudonim|přezdívka|^(nick|alias|handle|нік)$",
    "first": r"first ?name|given name|forename|vorname|prénom|imię|jméno|^first$",
    "last": r"last ?name|surname|family name|nachname|familienname|прізвище|фамилия|nazwisko|příjmení|^last$",
    "name": r"names?\d*|namen|spielername|імя\d*|имя|nom|nombre"
    r"|wie heisst du|wie heissen sie|як (вас|тебе) (звати|звуть)",
    "person": r"^(players?|participants?|spieler|teilnehmer|гравець|гравці|учасник|игрок)$",
}
_PATTERNS = {kind: re.compile(rf"\b({words})\b") for kind, words in _HEADINGS.items()}
# A list that has both gives the side as the faction, and the player's club as the team.
_FACTION = r"faction|fraktion|фракці[яї]|фракция|угруп(ов|ув)ання"
_SIDE = rf"({_FACTION}|team|mannschaft|команд[аи])"
# The whole heading, so that "Team leader" is none.
_TEAM_HEADING = re.compile(
    r"((your|player|which|preferred|deine?|welches?|ваша|твоя|назва) )?"
    rf"{_SIDE}(( or| oder| або)? {_SIDE})?(s? ?name)?"
)
_SIDE_ASKED = re.compile(
    r"\b(which|what|choose|select|pick|preferred|welche\w?|wähle|gewünschte\w?|як(а|у|ій|ої|ою)"
    r"|(об|виб)ер(и|іть)|бажан\w)"
    r" (\w+ ){0,3}(team|faction|side|fraktion|seite|mannschaft|команд|фракці|угруп\w+|сторон)\w?\b"
    r"|^(team|faction|side) (preference|choice)|^wunsch(team|fraktion)|^(team|fraktions)(wunsch|wahl)"
    r"|^(side|seite|сторона)$"
)
_ABOUT_A_SIDE = re.compile(
    r"leader|captain|size|role|mate|member|why|leiter|führer|rolle|grösse|командир|капітан|роль"
)
_STATUS = re.compile(
    r"((order|ticket|attendee|payment|registration|booking|approval|rsvp|guest|bestell|zahlungs|anmelde|buchungs"
    r"|teilnahme) ?)?(status|state)( der bestellung)?|rsvp|ticket|payment|zahlung|оплата"
    r"|(статус|стан)( замовлення| квитка| оплати| реєстрації)?"
)
# Microsoft Forms puts a "Name" of its own after these, which is empty or an account's.
_FORMS_OWN = re.compile(r"completion time|fertigstellungszeit|час завершення")
# These may also be what somebody calls themselves.
_ALSO_NAMES = {"nick", "alias", "handle", "нік", "first", "last"}
_ADDRESS = re.compile(r"[^\s@]+@\S+")
_NO_NAME = re.compile(r"[\W\d]*$|\d+[-./]\d+[-./]\d|\S+@\S+\.\w+$|https?://")


def find_headings(rows: Sequence[Row], *, is_table: bool) -> int | None:
    """In a plain list, only a first line such as "Name" is one."""
    widest = 0 if is_table else 1
    found = None
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        cells = [cell for cell in row.cells if cell]
        # A row of headings is wider than any title above it.
        is_wider, widest = len(cells) > widest, max(widest, len(cells))
        if len(cells) == 1:
            may_be = widest == 1 and (is_table or index == 0)
            if may_be and found is None and _is_lone_heading(cells[0], is_first=is_wider):
                found = index
        elif any(_is_lone_heading(cell, is_first=is_wider) for cell in cells) or (
            is_wider and _are_headings(row, rows[index + 1 : HEAD_ROWS])
        ):
            return index
    return found


def detect_roles(headings: Sequence[str], body: Sequence[Row], width: int) -> list[str]:
    kinds = [_kind(heading) for heading in headings] + [""] * (width - len(headings))
    cells = [[row.cells[at] for row in body if at < len(row.cells) and row.cells[at]] for at in range(width)]
    # "Do you have a callsign?" holds none.
    answered = [at for at in range(width) if not cells[at] or not all(map(is_yes_or_no, cells[at]))]
    roles = {at: "medical" for at, kind in enumerate(kinds) if kind == "medical"}
    roles |= {at: kinds[at] for at in answered if kinds[at] in ("callsign", "buyer", "email", "contact")}
    roles |= {at: "phone" for at in answered if kinds[at] == "phone" and _may_be_phones(cells[at])}
    roles |= {at: "status" for at, heading in enumerate(headings) if _is_status(heading)}
    roles |= _name_roles(headings, {at: kinds[at] for at in answered if at not in roles}, cells)
    sides = [at for at in answered if at < len(headings) and _is_team(headings[at])]
    if not any(cells[at] for at, role in roles.items() if role in (*NAME_ROLES, "callsign", "buyer")):
        free = (at for at in range(width) if not kinds[at] and at not in roles and at not in sides)
        roles[next((at for at in free if _holds_names(body, at)), 0 if width == 1 else -1)] = "name"
    sides.sort(key=lambda at: (not cells[at], not re.search(_FACTION, _words(headings[at]))))
    roles |= dict.fromkeys(sides[:1], TEAM)
    return [roles.get(at, SKIP) for at in range(width)]


def _name_roles(headings: Sequence[str], kinds: dict[int, str], cells: list[list[str]]) -> dict[int, str]:
    """The best column is the name. The others stand in where a row leaves it empty."""
    times = [at for at, heading in enumerate(headings) if _FORMS_OWN.fullmatch(_words(heading))]
    built_in = [at + 2 for at in times if kinds.get(at + 2) == "name"]
    order = ("whole", "name", "person")
    wholes = [at for at, kind in kinds.items() if kind in order]
    wholes.sort(key=lambda at: (not cells[at], at in built_in, order.index(kinds[at])))
    parts = {kind: at for at, kind in reversed(kinds.items()) if kind in ("first", "last")}
    roles = dict.fromkeys(wholes, "spare")
    if wholes and len(parts) < 2:
        best = wholes[0]
        if kinds[best] == "whole" or not parts:
            return roles | {best: "name"}
        if best not in built_in:
            # Beside "Vorname", "Name" is the last name.
            roles[best] = "name" if kinds[best] == "person" else "last" if "first" in parts else "first"
    return roles | {at: kind for kind, at in parts.items()}


def _may_be_phones(cells: list[str]) -> bool:
    """ "Which phone do you have?" holds none."""
    return not cells or any(len(re.findall(r"\d", cell)) > 5 for cell in cells)


def _is_status(heading: str) -> bool:
    """Also a column such as "Cancelled", which holds a yes or a no."""
    return bool(_STATUS.fullmatch(_words(heading))) or (is_void(heading) and " " not in _words(heading))


def chosen_roles(columns: Sequence[str], headings: Sequence[str], width: int) -> list[str]:
    """`columns` are each column's role from the left, or the headings of those to use."""
    words, keys = [name_key(word) or SKIP for word in columns], [name_key(cell) for cell in headings]
    are_roles = set(words) <= ROLES.keys()
    # "Team", as a list spells it, is the heading and not the role.
    is_by_role = are_roles and len(words) == width and (TEAM in columns or TEAM not in words)
    if set(words) <= set(keys) and not is_by_role:
        kept = [cell if key in words else "" for cell, key in zip(headings, keys, strict=True)]
        words = [_role_of_chosen(cell, is_alone=len(columns) == 1) if cell else SKIP for cell in kept]
    elif not are_roles or len(words) > width:
        raise ValidationError(
            _("“%(columns)s” does not fit this list. Give headings, or each column's role: %(roles)s.")
            % {"columns": label(",".join(columns)), "roles": ", ".join(ROLES)}
        )
    return words + [SKIP] * (width - len(words))


def _role_of_chosen(heading: str, *, is_alone: bool) -> str:
    if _is_team(heading) and not is_alone:
        return TEAM
    kind = "status" if _is_status(heading) else _kind(heading)
    return kind if kind in ROLES and kind != SKIP and (kind == "callsign" or not is_alone) else "name"


def _is_team(heading: str) -> bool:
    asked = _words(re.split(r"[(?:]", heading)[0])
    is_question = _SIDE_ASKED.search(asked) and not _ABOUT_A_SIDE.search(asked)
    return bool(_TEAM_HEADING.fullmatch(asked) or (is_question and _kind(heading) in ("", SKIP)))


def _kind(heading: str) -> str:
    if heading.strip() in ("#", "№"):
        return SKIP
    if _ADDRESS.fullmatch(heading):
        return ""
    words = _words(heading)
    # An explanation may follow, as in "Callsign (as your team knows you)".
    for text in (_words(re.split(r"[(?:]", heading)[0]), words):
        found = {
            kind: match.start() for kind, pattern in _PATTERNS.items() if (match := pattern.search(text))
        }
        if "callsign" in found and found["callsign"] == min(found.values()):
            # "What callsign does your team know you by?"
            return "callsign"
        if kind := next(iter(found), ""):
            is_whole = kind == "last" and re.search("імя|имя", text)
            return "whole" if is_whole else {"urgent": "contact", "group": SKIP}.get(kind, kind)
    return ""


def _is_lone_heading(cell: str, *, is_first: bool) -> bool:
    words, kind = _words(cell), _kind(cell)
    if kind not in ("whole", "callsign", "first", "last", "name", "person") or words in _ALSO_NAMES:
        return False
    bare = re.sub(r"^(your|player|dein|ваше|ваш) ", "", words)
    return is_first if kind == "person" else bool(_PATTERNS[kind].fullmatch(bare))


def _are_headings(row: Row, below: Sequence[Row]) -> bool:
    cells = [cell for cell in row.cells if cell]
    if any(_NO_NAME.match(cell) and not _kind(cell) for cell in cells):
        return False
    kinds = [kind for cell in cells if (kind := _kind(cell) or _is_team(cell) or _is_status(cell))]
    # Words above a column of numbers or dates are a heading in any language.
    above_data = (
        cell and any(_cells(below, at)) and all(map(_NO_NAME.match, _cells(below, at)))
        for at, cell in enumerate(row.cells)
    )
    return len(kinds) > 1 or any(above_data)


def _cells(rows: Sequence[Row], column: int) -> list[str]:
    return [row.cells[column] for row in rows[:HEAD_ROWS] if column < len(row.cells) and row.cells[column]]


def _holds_names(body: Sequence[Row], column: int) -> bool:
    cells = _cells(body, column)
    return 2 * sum(not _NO_NAME.match(cell) for cell in cells) > len(cells)
