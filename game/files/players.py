"""From lists of names to players."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from game.files.places.collector import Collector, label
from game.files.places.columns import Row
from game.files.places.found import ReadOptions
from game.files.player_columns import SKIP, TEAM, chosen_roles, detect_roles, find_headings
from game.files.player_rows import MAX_NAMES, is_table, is_workbook, read_rows
from world.files.summaries import Outcome, Summary
from world.files.text import File, encoding_of
from world.models import Game, Team
from world.players.actions import check_in, preview_check_in, unsaved_teams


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

    def title(self, column: int) -> str:
        heading = label(self.headings[column]) if column < len(self.headings) else ""
        return heading or _("column %(number)s") % {"number": column + 1}

    def examples(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.body if column < len(row.cells) and row.cells[column]][:3]

    def name_in(self, row: Row) -> str:
        cells = [(role, cell) for role, cell in zip(self.roles, row.cells, strict=False) if cell]
        parts = (cell for part in ("first", "name", "last") for role, cell in cells if role == part)
        return self.answer_in(row, "callsign") or " ".join(parts)

    def answer_in(self, row: Row, wanted: str) -> str:
        """People answer a form's "Callsign" or "Team" with a dash if they have none."""
        cells = zip(self.roles, row.cells, strict=False)
        return next((cell for role, cell in cells if role == wanted and cell.strip("-–—/?. ")), "")

    @property
    def names(self) -> list[str]:
        return [name for row in self.body if (name := self.name_in(row))]

    @property
    def left_out(self) -> list[str]:
        rows = [*self.above, *(row for row in self.body if not self.name_in(row))]
        return [
            _("Row %(number)s gives no player: %(cells)s")
            % {"number": row.number, "cells": label(", ".join(filter(None, row.cells)))}
            for row in rows
        ]

    @property
    def notes(self) -> list[str]:
        notes = [_("Encoding: %(name)s.") % {"name": self.encoding}] if self.encoding else []
        used = [self.title(at) for at, role in enumerate(self.roles) if role != SKIP]
        unused = [self.title(at) for at, role in enumerate(self.roles) if role == SKIP and self.examples(at)]
        if used and (self.headings or unused):
            notes.append(_("Columns used: %(names)s.") % {"names": ", ".join(used)})
        if unused:
            notes.append(_("Columns not used: %(names)s.") % {"names": ", ".join(unused[:30])})
        return notes + self.remarks


def read_roster(file: File, columns: Sequence[str] = (), *, has_headings: bool | None = None) -> Roster:
    """What is not given is detected."""
    collector = Collector(file.name, ReadOptions())
    rows = read_rows(file, collector)
    index = None if has_headings is False else find_headings(rows, is_table=is_table(file))
    if has_headings and rows:
        index = index or 0
    headings, above, body = (
        ([], [], rows) if index is None else (rows[index].cells, rows[:index], rows[index + 1 :])
    )
    # Tables that were joined repeat their headings.
    body = [row for row in body if row.cells != headings]
    width = max([len(headings), *(len(row.cells) for row in body)])
    roles = chosen_roles(columns, headings, width) if columns else detect_roles(headings, body, width)
    encoding = "" if is_workbook(file) else encoding_of(file)
    return Roster(file.name, encoding, headings, roles, above, body, collector.found.notes)


def names_in(rosters: Sequence[Roster]) -> list[str]:
    for roster in rosters:
        if roster.body and not roster.names:
            raise ValidationError(
                _("%(file)s: no names were found. Choose the column that holds them.")
                % {"file": roster.file_name}
            )
    names = [name for roster in rosters for name in roster.names]
    if not 0 < len(names) <= MAX_NAMES:
        raise ValidationError(_("Give between 1 and 5,000 names."))
    return names


def teams_in(rosters: Sequence[Roster]) -> dict[str, str]:
    """The name of each player's team. For someone who is listed twice, the first that is given."""
    teams: dict[str, str] = {}
    for roster in rosters:
        for row in roster.body:
            if (team := roster.answer_in(row, TEAM)) and (name := roster.name_in(row)):
                teams.setdefault(name, team)
    return teams


def new_teams_note(teams: Sequence[Team]) -> str:
    return _("New teams: %(names)s.") % {"names": ", ".join(team.name for team in teams)}


def import_players(
    game: Game, files: Sequence[File], *, columns: Sequence[str] = (), by: str = "", dry_run: bool = False
) -> Summary:
    """All files are one check-in. `columns` are as `chosen_roles` takes them."""
    rosters = [read_roster(file, columns) for file in files]
    names, teams = names_in(rosters), teams_in(rosters)
    added, _known = preview_check_in(game=game, names=names, teams=teams)
    founded = unsaved_teams(added)
    if not dry_run:
        added, _known = check_in(game=game, names=names, teams=teams, by=by)
    new, summary = {player.name for player in added}, Summary()
    if founded:
        summary.note(Outcome.NOTE, new_teams_note(founded), rosters[-1].file_name)
    for roster in rosters:
        for name in roster.names:
            summary.note(Outcome.ADDED if name in new else Outcome.PRESENT, name, roster.file_name)
            new.discard(name)
        for outcome, lines in ((Outcome.LEFT_OUT, roster.left_out), (Outcome.NOTE, roster.notes)):
            for line in lines:
                summary.note(outcome, line, roster.file_name)
    return summary
