"""Finds the headings of a list of players, and the columns that hold their names and teams."""

import re
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from game.files.places.collector import label
from game.files.places.columns import HEAD_ROWS, Row
from world.rules.names import name_key

SKIP = "skip"
TEAM = "team"
ROLES = {
    SKIP: gettext_lazy("Not used"),
    "callsign": gettext_lazy("Callsign"),
    "name": gettext_lazy("Name"),
    "first": gettext_lazy("First name"),
    "last": gettext_lazy("Last name"),
    TEAM: gettext_lazy("Team"),
}
_TITLE_ROWS = 10
# The first that is found in a heading decides, so "Team name" is no player's name.
_HEADINGS = {
    "whole": r"first (name )?(and )?last( name)?|vor (und )?nachname|full name|vollständiger name|піб|фио",
    SKIP: r"team\w*|faction|squad|group|gruppe|fraktion|команд\w+|фракці\w+|угруп\w+|emergency|notfall\w*"
    r"|contact|kontakt\w*|parent|guardian|e ?mail|phone|telefon\w*|телефон\w*|timestamp|zeitstempel"
    r"|позначка часу|отметка времени|date|datum|дата|notes?|notizen|примітки|id|nr|no|number|nummer|номер",
    "callsign": r"call ?signs?|nick ?names?|rufname|rufzeichen|funkname|spitzname|позивн\w+|позывн\w+"
    r"|нікнейм|псевдо\w*|pseudonim|přezdívka|^(nick|alias|handle|нік)$",
    "first": r"first ?name|given name|forename|vorname|prénom|imię|jméno|^first$",
    "last": r"last ?name|surname|family name|nachname|familienname|прізвище|фамилия|nazwisko|příjmení|^last$",
    "name": r"names?|namen|spielername|імя|имя|nom|nombre",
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
# These may also be what somebody calls themselves.
_ALSO_NAMES = {"nick", "alias", "handle", "нік", "first", "last"}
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
    column = {kind: kinds.index(kind) for kind in kinds}
    used: dict[str, int] = {kind: column[kind] for kind in ("callsign", "first", "last") if kind in column}
    if not {"first", "last"} <= used.keys():
        if "whole" in column:
            used = {kind: at for kind, at in used.items() if kind == "callsign"} | {"name": column["whole"]}
        elif "name" in column:
            used["last" if "first" in used else "first" if "last" in used else "name"] = column["name"]
        elif "person" in column:
            used["name"] = column["person"]
    sides = [at for at, heading in enumerate(headings) if _is_team(heading)]
    if not used:
        likely = (
            at for at in range(width) if kinds[at] != SKIP and at not in sides and _holds_names(body, at)
        )
        used["name"] = next(likely, 0 if width == 1 else -1)
    sides.sort(key=lambda at: not re.search(_FACTION, _words(headings[at])))
    roles = dict.fromkeys(sides[:1], TEAM) | {at: role for role, at in used.items()}
    return [roles.get(at, SKIP) for at in range(width)]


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
    kind = _kind(heading)
    return kind if kind in ROLES and kind != SKIP else "name"


def _is_team(heading: str) -> bool:
    return bool(_TEAM_HEADING.fullmatch(_words(re.split(r"[(?:]", heading)[0])))


def _words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’ʼ`]", "", name_key(cell[:200]))))


def _kind(heading: str) -> str:
    if heading.strip() in ("#", "№"):
        return SKIP
    words = _words(heading)
    # An explanation may follow, as in "Callsign (as your team knows you)".
    for text in (_words(re.split(r"[(?:]", heading)[0]), words):
        kinds = [kind for kind, pattern in _PATTERNS.items() if pattern.search(text)]
        if kinds:
            return "whole" if kinds[0] == "last" and re.search("імя|имя", text) else kinds[0]
    return ""


def _is_lone_heading(cell: str, *, is_first: bool) -> bool:
    words, kind = _words(cell), _kind(cell)
    if kind in ("", SKIP) or words in _ALSO_NAMES:
        return False
    bare = re.sub(r"^(your|player|dein|ваше|ваш) ", "", words)
    return is_first if kind == "person" else bool(_PATTERNS[kind].fullmatch(bare))


def _are_headings(row: Row, below: Sequence[Row]) -> bool:
    cells = [cell for cell in row.cells if cell]
    if any(_NO_NAME.match(cell) and not _kind(cell) for cell in cells):
        return False
    kinds = [kind for cell in cells if (kind := _kind(cell))]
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
