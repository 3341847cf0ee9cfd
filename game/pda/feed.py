"""Turns changes and fixes into messages, for every connected player of one game.

It does no I/O. Its invariant: a player's snapshot plus their messages equals a fresh snapshot.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from uuid import UUID

from game.pda.announcing import NOTICE_METERS, announce
from game.pda.board import NO_TEAM, Board
from game.pda.broadcasts import Broadcasts, hand_out
from game.pda.grid import Grid
from game.pda.outbox import Outbox
from game.pda.reading import Reading
from game.pda.teammates import Teammates
from game.pda.things import apply_things
from game.pda.viewer import Viewer
from game.pda.wire import GameState, marker_change
from world.engine.panels import Drift, Meter
from world.engine.systems import System, declared
from world.engine.things import encode, message
from world.geo.fixes import Fix
from world.geo.positions import FIX_LIFETIME, Sighting
from world.models import Game, Quest


class PdaFeed:
    game: Game
    game_state: GameState

    def __init__(self) -> None:
        self.board = Board()
        self.quests: list[Quest] = []
        self.viewers: dict[UUID, Viewer] = {}
        self._panels = {system: system.panel() for system in declared() if system.panel}
        self._meters: dict[str, Meter] = {}
        self.drifts: list[Drift] = []
        self._broadcasts: Broadcasts = {NO_TEAM: []}
        self.teammates = Teammates()
        self._located = Grid[Viewer](NOTICE_METERS)
        self._respawning: dict[str, frozenset[UUID]] = {}
        self._now = datetime.min.replace(tzinfo=UTC)
        # No viewer's fix is older, so that most steps need not look for stale ones.
        self._oldest_fix_at = datetime.max.replace(tzinfo=UTC)

    def apply(self, reading: Reading, now: datetime) -> Outbox:
        """Players in the reading who were not watching yet become viewers, and need a `snapshot`."""
        self.game, self._now = reading.changes.game, now
        game_changed = False
        if reading.game_state is not None and reading.quests is not None:
            game_changed = reading.game_state != getattr(self, "game_state", None)
            self.game_state, self.quests = reading.game_state, reading.quests
        if reading.meters is not None and reading.drifts is not None:
            self._meters, self.drifts = reading.meters, reading.drifts

        gone = dict.fromkeys(self.board.things) if reading.changes.everything else {}
        gated = (viewer for viewer in self.viewers.values() if viewer.wanted is not None)
        outbox = apply_things(self.board, gone | reading.things, self._located, gated)
        if game_changed:
            outbox.tell_all(message("game", game=self.game_state))
            # The detection range may be another now.
            for viewer in self.viewers.values():
                outbox[viewer] += self.move(viewer, viewer.sighting)
        changed_sides = self._take_sheets(reading, now)
        self._update_players(reading, outbox)
        for team, text in self.teammates.apply(reading.rosters, now):
            outbox.tell_team(team, text)
        self._update_panels(reading, outbox, changed_sides)
        announce(reading.changes.events, self.board, self.viewers, self._located, outbox)
        return outbox

    def move(self, viewer: Viewer, sighting: Sighting | None) -> list[str]:
        was_close, old_signal = viewer.close, viewer.signal
        viewer.stand_at(self.game, sighting)
        viewer.look_around(self.board)
        self._located.put(viewer, viewer.vector)
        if sighting and sighting.at < self._oldest_fix_at:
            self._oldest_fix_at = sighting.at
        messages = []
        for key in was_close ^ viewer.close:
            thing = self.board.things.get(key)
            messages += marker_change(viewer.marker_for(thing, was_close), viewer.marker_for(thing))
        return messages + viewer.signal_change(old_signal) + viewer.measure(self._meters)

    def changed_by(self, player_id: UUID, fix: Fix) -> list[System]:
        """The systems that must follow this fix up."""
        return [system for system, panel in self._panels.items() if panel.is_changed_by(player_id, fix)]

    def forget_stale_fixes(self, now: datetime) -> Outbox:
        oldest = now - FIX_LIFETIME
        outbox = Outbox()
        if self._oldest_fix_at < oldest:
            self._oldest_fix_at = now
            for viewer in self.viewers.values():
                if viewer.sighting and viewer.sighting.at < oldest:
                    outbox[viewer] = self.move(viewer, None)
                elif viewer.sighting:
                    self._oldest_fix_at = min(self._oldest_fix_at, viewer.sighting.at)
        return outbox

    def remove(self, player_id: UUID) -> None:
        if viewer := self.viewers.pop(player_id, None):
            self._located.put(viewer, None)
            self.teammates.leave(viewer.team)
        for panel in self._panels.values():
            panel.forget(player_id)

    def snapshot(self, viewer: Viewer, *, as_message: bool = True) -> str:
        markers = ",".join(viewer.encoded_markers(self.board))
        teammates = self.teammates.of(viewer.team, str(viewer.sheet.player.pk), self._now)
        fields = {"game": self.game_state, "signal": viewer.signal, "teammates": teammates, **viewer.levels}
        for panel in self._panels.values():
            fields |= panel.fields(viewer.sheet.player.pk)
        head = message("snapshot", **fields) if as_message else encode(fields)
        return f'{head[:-1]},{viewer.state_json},"messages":{viewer.messages_json},"markers":[{markers}]}}'

    def _take_sheets(self, reading: Reading, now: datetime) -> set[UUID]:
        """Those who have changed sides. A snapshot must replace all that they were about to be told."""
        changed_sides = set()
        for player_id, sheet in reading.sheets.items():
            if sheet is None:
                self.remove(player_id)
            elif viewer := self.viewers.get(player_id):
                viewer.sheet = sheet
                if viewer.team != sheet.team:
                    self.teammates.leave(viewer.team)
                    self.teammates.join(sheet.team)
                    viewer.team = sheet.team
                    viewer.look_around(self.board)
                    changed_sides.add(player_id)
            else:
                viewer = self.viewers[player_id] = Viewer(sheet)
                self.teammates.join(viewer.team)
                viewer.wanted = self._wanted_by(viewer)
                seen = reading.sightings.get(player_id)
                self.move(viewer, seen if seen and seen.is_fresh(now) else None)
        return changed_sides

    def _update_players(self, reading: Reading, outbox: Outbox) -> None:
        respawning = {team: self.board.respawning_targets(team) for team in self.teammates.audiences}
        supply_changed = any(self._respawning.get(team, away) != away for team, away in respawning.items())
        self._respawning = respawning
        everyone = supply_changed or reading.changes.everything
        read_again = self._watching(reading.sheets)
        drifted = list(self._take_drift(reading))
        described = self.viewers.values() if everyone else {*read_again, *drifted}
        changed = {viewer for viewer in described if self._describe(viewer, respawning[viewer.team])}
        if reading.broadcasts is not None:
            self._broadcasts = reading.broadcasts
        changed.update(
            hand_out(self._broadcasts, read_again if reading.broadcasts is None else self.viewers.values())
        )
        for viewer in changed:
            outbox[viewer].append(viewer.player_message())
        for viewer in described:
            outbox[viewer] += self._update_wanted(viewer)
        for viewer in read_again:
            outbox[viewer] += viewer.measure(self._meters)

    def _take_drift(self, reading: Reading) -> Iterator[Viewer]:
        """Those for whom something has changed."""
        for player_id, fields in (pair for drifted in reading.drifted for pair in drifted.items()):
            viewer = self.viewers.get(player_id)
            if viewer and not fields.items() <= viewer.sheet.added.items():
                viewer.sheet.added.update(fields)
                yield viewer

    def _describe(self, viewer: Viewer, respawning: frozenset[UUID]) -> bool:
        """Whether their own state has changed."""
        state = viewer.sheet.describe(self.quests, respawning)
        if state == viewer.state:
            return False
        viewer.state, viewer.state_json = state, encode(state)[1:-1]
        return True

    def _update_panels(self, reading: Reading, outbox: Outbox, changed_sides: set[UUID]) -> None:
        events = reading.changes.events
        told = [panel.apply(reading.panels[system], events) for system, panel in self._panels.items()]
        resync = changed_sides | {player_id for one in told for player_id in one.resync}
        for viewer in self._watching(resync):
            outbox[viewer] = [self.snapshot(viewer)]
        for one in told:
            # A snapshot that another panel asked for already holds what this one would tell.
            for viewer in self._watching(one.messages.keys() - (resync - one.resync)):
                outbox[viewer] += one.messages[viewer.sheet.player.pk]

    def _watching(self, player_ids: Iterable[UUID]) -> list[Viewer]:
        return [viewer for viewer in map(self.viewers.get, player_ids) if viewer]

    def _wanted_by(self, viewer: Viewer) -> frozenset[UUID] | None:
        return (
            viewer.sheet.quests.needed_targets(self.quests)
            if self.game.markers == Game.Markers.QUEST
            else None
        )

    def _update_wanted(self, viewer: Viewer) -> list[str]:
        wanted = self._wanted_by(viewer)
        if wanted == viewer.wanted:
            return []
        before = [(thing, viewer.marker_for(thing)) for thing in self.board.things.values()]
        viewer.wanted = wanted
        messages = [text for thing, old in before for text in marker_change(old, viewer.marker_for(thing))]
        return messages + self.move(viewer, viewer.sighting)
