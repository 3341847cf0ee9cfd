"""From lists of names to players."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from game.files.places.collector import Collector, label
from game.files.places.columns import HEAD_ROWS, Row
from game.files.places.found import ReadOptions
from game.files.places.workbooks import is_workbook
from game.files.player_answers import is_blank, is_no_answer, is_no_team, is_void, is_yes
from game.files.player_columns import NAME_ROLES, SKIP, TEAM, chosen_roles, detect_roles, find_headings
from game.files.player_rows import MAX_NAMES, is_table, read_rows
from world.files.summaries import Outcome, Summary
from world.files.text import File, encoding_of
from world.models import Game, Team
from world.players.actions import Arrival, check_in_list, preview_check_in, unsaved_teams
from world.players.rules import CONTACT, MAX_HEADING, MEDICAL, PHONE, REAL_NAME, Entrant
from world.rules.names import name_key

_DETAIL_OF_ROLE = {"phone": PHONE, "contact": CONTACT, "medical": MEDICAL}
# Their columns are kept unless the GM unticks them.
KEPT_ROLES = (*NAME_ROLES, *_DETAIL_OF_ROLE)
_COORDINATE = re.compile(r"°|(?<![\d.:])\d{1,3}[.,]\d{3}")
# Degrees with any decimals, or metres.
_NUMBER = re.compile(r"°|(?<![\d.:])(?:\d+[.,]\d+|\d{6,7})(?![\d.])")


@dataclass
class Roster:
    """One file, as it was read."""

    file_name: str
    # Empty for a workbook.
    encoding: str
    headings: list[str]
    roles: list[str]
    above: list[Row]
    body: list[Row]
    remarks: list[str]
    # The columns that are kept as details.
    kept: Collection[int]

    def title(self, column: int) -> str:
        heading = label(self.headings[column]) if column < len(self.headings) else ""
        return heading or _("column %(number)s") % {"number": column + 1}

    def examples(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.body if column < len(row.cells) and row.cells[column]][:3]

    def _cells(self, row: Row, role: str, among: Collection[int] | None = None) -> dict[int, str]:
        cells = enumerate(zip(self.roles, row.cells, strict=False))
        return {
            at: cell for at, (its, cell) in cells if its == role and cell and (among is None or at in among)
        }

    def _answer(self, row: Row, role: str) -> str:
        is_none = {TEAM: is_no_team, "spare": is_blank}.get(role, is_no_answer)
        return next((cell for cell in self._cells(row, role).values() if not is_none(cell)), "")

    def _real_name(self, row: Row, among: Collection[int] | None = None) -> str:
        first, whole, last, spare = (
            [cell for cell in self._cells(row, role, among).values() if not is_blank(cell)]
            for role in NAME_ROLES
        )
        return " ".join([*first, *whole, *last] or spare[:1])

    def _details(self, row: Row) -> dict[str, str]:
        parts = {REAL_NAME: [self._real_name(row, self.kept)]}
        for at in sorted(self.kept):
            role, cell = (
                self.roles[at],
                row.cells[at].removesuffix(" 00:00:00") if at < len(row.cells) else "",
            )
            if role in _DETAIL_OF_ROLE and not is_no_answer(cell):
                # A bare "yes" says nothing without its question.
                text = f"{self.title(at)}: {cell}" if is_yes(cell) else cell.removeprefix("'")
                parts.setdefault(_DETAIL_OF_ROLE[role], []).append(text)
            elif role not in KEPT_ROLES:
                heading = self.headings[at][:MAX_HEADING].strip() if at < len(self.headings) else ""
                parts.setdefault(heading or self.title(at), []).append(cell)
        details = {key: "; ".join(dict.fromkeys(filter(None, texts))) for key, texts in parts.items()}
        return {key: text for key, text in details.items() if text or key != REAL_NAME}

    def _entrant(self, row: Row) -> Entrant:
        callsign, real_name = self._answer(row, "callsign"), self._real_name(row)
        name, details = callsign or real_name or self._answer(row, "buyer"), self._details(row)
        # A plain list of names leaves nothing to protect or to erase.
        is_plain = "callsign" not in self.roles and all(self.roles[at] in NAME_ROLES for at in self.kept)
        emails = [cell for cell in self._cells(row, "email").values() if "@" in cell]
        return Entrant(
            name,
            self._answer(row, TEAM),
            {} if is_plain else details,
            callsign=callsign,
            real_name=real_name,
            # In a shop's list, the attendee's own comes after the buyer's.
            email=emails[-1] if emails else "",
            phone=self._answer(row, "phone"),
        )

    def _void_status(self, row: Row) -> str:
        for at, cell in self._cells(row, "status").items():
            if is_void(cell) or (is_yes(cell) and is_void(self.title(at))):
                return cell if is_void(cell) else self.title(at)
        return ""

    @cached_property
    def rows(self) -> list[tuple[Row, Entrant, str]]:
        """Each with the status for which its ticket is left out, if it is."""
        return [(row, self._entrant(row), self._void_status(row)) for row in self.body]

    @property
    def entrants(self) -> list[Entrant]:
        return [entrant for _row, entrant, status in self.rows if entrant.name and not status]

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @property
    def left_out(self) -> list[str]:
        nameless = [*self.above, *(row for row, entrant, _status in self.rows if not entrant.name)]
        return [
            _("Row %(number)s is left out as “%(status)s”: %(name)s")
            % {"number": row.number, "status": label(status), "name": _with_real_name(entrant.name, entrant)}
            for row, entrant, status in self.rows
            if entrant.name and status
        ] + [
            _("Row %(number)s gives no player: %(cells)s")
            % {"number": row.number, "cells": label(", ".join(filter(None, row.cells)))}
            for row in nameless
        ]

    @property
    def notes(self) -> list[str]:
        notes = [_("Encoding: %(name)s.") % {"name": self.encoding}] if self.encoding else []
        is_used = [role != SKIP or at in self.kept for at, role in enumerate(self.roles)]
        used = [self.title(at) for at, one in enumerate(is_used) if one]
        unused = [self.title(at) for at, one in enumerate(is_used) if not one and self.examples(at)]
        if used and (self.headings or unused):
            notes.append(_("Columns used: %(names)s.") % {"names": ", ".join(used)})
        if unused:
            notes.append(_("Columns not used: %(names)s.") % {"names": ", ".join(unused[:30])})
        if any(entrant.details for entrant in self.entrants):
            kept = ", ".join(map(self.title, sorted(self.kept)))
            notes.append(_("Kept for owners and marshals: %(names)s.") % {"names": kept})
        return notes + self.remarks


def read_roster(
    file: File,
    columns: Sequence[str] = (),
    *,
    has_headings: bool | None = None,
    keep: Collection[int | str] | None = None,
) -> Roster:
    """What is not given is detected. `keep` has the columns of the details, by place or by heading."""
    collector = Collector(file.name, ReadOptions())
    rows = read_rows(file, collector)
    index = None if has_headings is False else find_headings(rows, is_table=is_table(file))
    if has_headings and rows:
        index = index or 0
    headings, above, body = (
        ([], [], rows) if index is None else (rows[index].cells, rows[:index], rows[index + 1 :])
    )
    width = max([len(headings), *(len(row.cells) for row in body)])
    roles = chosen_roles(columns, headings, width) if columns else detect_roles(headings, body, width)
    named = [at for at, role in enumerate(roles[: len(headings)]) if role in (*NAME_ROLES, "callsign")]
    body = [row for row in body if not _repeats(headings, row, named)]
    if keep is None:
        keep = [at for at, role in enumerate(roles) if role in KEPT_ROLES]
    kept = {_column(one, headings) if isinstance(one, str) else one for one in keep} & set(range(width))
    encoding = "" if is_workbook(file) else encoding_of(file)
    return Roster(file.name, encoding, headings, roles, above, body, collector.found.notes, kept)


def is_list_of_players(file: File) -> bool:
    """For a table in which no positions were found. They may still be there, under unknown headings."""
    try:
        roster = read_roster(file)
    except ValidationError:
        return False
    # A shop's list has prices, which only their few decimals tell from coordinates.
    number = _COORDINATE if {"callsign", "first", "last", "email", "buyer"} & {*roster.roles} else _NUMBER
    rows = roster.body[:HEAD_ROWS]
    placed = sum(len(number.findall("\t".join(row.cells))) > 1 for row in rows)
    return bool(roster.entrants) and 2 * placed < len(rows)


def _repeats(headings: list[str], row: Row, named: list[int]) -> bool:
    """Tables that were joined repeat their headings, and so does a heading that is merged over two rows."""
    return bool(named) and all(row.cells[at : at + 1] == [headings[at]] for at in named)


def _column(heading: str, headings: Sequence[str]) -> int:
    keys = [name_key(one) for one in headings]
    if name_key(heading) not in keys:
        raise ValidationError(_("This list has no column “%(heading)s”.") % {"heading": label(heading)})
    return keys.index(name_key(heading))


def entrants_in(rosters: Sequence[Roster]) -> list[Entrant]:
    for roster in rosters:
        if roster.body and not any(entrant.name for _row, entrant, _status in roster.rows):
            raise ValidationError(
                _("%(file)s: no names were found. Choose the column that holds them.")
                % {"file": roster.file_name}
            )
    entrants = [entrant for roster in rosters for entrant in roster.entrants]
    if len(entrants) > MAX_NAMES or not any(roster.body for roster in rosters):
        raise ValidationError(_("Give between 1 and 5,000 names."))
    return entrants


def _with_real_name(name: str, entrant: Entrant) -> str:
    return name if entrant.real_name in ("", entrant.name, name) else f"{name} · {entrant.real_name}"


def namesake_notes(arrivals: Sequence[Arrival]) -> list[str]:
    """Who shares a name with another person, and who is on the list twice."""
    people = [one for one in arrivals if not one.is_repeat]
    shared = {name_key(one.entrant.name): one.entrant.name for one in people if one.is_namesake}
    groups: dict[str, list[str]] = {key: [] for key in shared}
    for one in people:
        if (key := name_key(one.entrant.name)) in groups:
            marks = (one.entrant.real_name, one.entrant.email, one.entrant.phone)
            mark = next((mark for mark in marks if mark and name_key(mark) != key), "")
            groups[key].append(f"{one.player.name} · {mark}" if mark else one.player.name)
    return [
        _("Different people are called %(name)s: %(people)s.")
        % {"name": shared[key], "people": "; ".join(group)}
        for key, group in groups.items()
    ] + [
        _("On the list twice, with one card: %(name)s.")
        % {"name": _with_real_name(one.player.name, one.entrant)}
        for one in arrivals
        if one.is_repeat
    ]


def new_teams_note(teams: Sequence[Team]) -> str:
    return _("New teams: %(names)s.") % {"names": ", ".join(team.name for team in teams)}


def import_players(
    game: Game,
    files: Sequence[File],
    *,
    columns: Sequence[str] = (),
    keep: Sequence[str] | None = None,
    by: str = "",
    dry_run: bool = False,
) -> Summary:
    """All files are one check-in. `columns` are as `chosen_roles` takes them."""
    rosters = [read_roster(file, columns, keep=keep) for file in files]
    entrants, summary = entrants_in(rosters), Summary()
    arrivals = preview_check_in(game=game, entrants=entrants)
    founded = unsaved_teams([one.player for one in arrivals if one.is_new])
    if not dry_run:
        arrivals = check_in_list(game=game, entrants=entrants, by=by)
    for note in [*([new_teams_note(founded)] if founded else []), *namesake_notes(arrivals)]:
        summary.note(Outcome.NOTE, note, rosters[-1].file_name)
    in_order = iter(arrivals)
    for roster in rosters:
        for entrant, one in zip(roster.entrants, in_order, strict=False):
            outcome = Outcome.ADDED if one.is_new else Outcome.CHANGED if one.details else Outcome.PRESENT
            summary.note(outcome, one.player.name if one.is_new else entrant.name, roster.file_name)
        for outcome, lines in ((Outcome.LEFT_OUT, roster.left_out), (Outcome.NOTE, roster.notes)):
            for line in lines:
                summary.note(outcome, line, roster.file_name)
    return summary
