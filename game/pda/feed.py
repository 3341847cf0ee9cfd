"""Turns changes and fixes into messages, for every connected player of one game.

It does no I/O. Its invariant: a player's snapshot plus their messages equals a fresh snapshot.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain
from uuid import UUID

from game.pda.announcing import NOTICE_METERS, announce
from game.pda.board import DETECTOR_METERS, NO_TEAM, Board
from game.pda.broadcasts import Broadcasts, hand_out
from game.pda.cursors import NOTHING, Cursor, markers_since
from game.pda.grid import Grid
from game.pda.outbox import Outbox
from game.pda.reading import Reading
from game.pda.teammates import Teammates
from game.pda.viewer import DETECTED, Viewer
from game.pda.window import Window
from game.pda.windows import Changes, Delivery, Windows
from world.engine.panels import Drift, Meter
from world.engine.things import encode, message, tag_of
from world.geo.belief import FIX_LIFETIME, Sighting
from world.geo.fixes import Fix
from world.models import Game
from world.quests.models import Quest
from world.surfaces.pda import Pda, pda_parts


class PdaFeed:
    game: Game

    def __init__(self) -> None:
        self.board = Board()
        self.windows = Windows(self.board)
        self._game_json = self._game_tag = ""
        self.quests: list[Quest] = []
        self.viewers: dict[UUID, Viewer] = {}
        self._panels = {part: part.panel() for part in pda_parts() if part.panel}
        self._meters: dict[str, Meter] = {}
        self.drifts: list[Drift] = []
        # The subjects whose things are read at every step.
        self.moving: frozenset[str] = frozenset()
        self._broadcasts: Broadcasts = {NO_TEAM: []}
        self.teammates = Teammates()
        self._located = Grid[Viewer](NOTICE_METERS)
        self._respawning: dict[str, frozenset[UUID]] = {}
        self._now = datetime.min.replace(tzinfo=UTC)
        # No viewer's fix is older, so that most steps need not look for stale ones.
        self._oldest_fix_at = datetime.max.replace(tzinfo=UTC)

    def apply(self, reading: Reading, now: datetime) -> Delivery:
        """Players in the reading who were not watching yet become viewers, who may open windows."""
        self.game, self._now = reading.changes.game, now
        game_changed = False
        if reading.game_state is not None and reading.quests is not None:
            old, self._game_json, self.quests = self._game_json, encode(reading.game_state), reading.quests
            game_changed, self._game_tag = old != self._game_json, tag_of(self._game_json)
        if reading.meters is not None and reading.drifts is not None:
            self._meters, self.drifts = reading.meters, reading.drifts

        gone = dict.fromkeys(self.board.things) if reading.changes.everything else {}
        if reading.moving and not gone:
            gone = dict.fromkeys(key for key in self.board.things if key[0] in reading.moving)
        self.moving = reading.moving
        changes, outbox = self.board.update(gone | reading.things), Outbox()
        outbox.looking = self._near(changes)
        for viewer in outbox.looking:
            old_signal = viewer.signal
            viewer.look_around(self.board)
            outbox[viewer] += viewer.signal_change(old_signal)
        delivery = self.windows.tell(changes, outbox.looking)
        if game_changed:
            outbox.tell_all(f'{{"type":"game","game":{self._game_json}}}')
        if reading.changes.everyone:
            # The ranges may be others now.
            for viewer in self.viewers.values():
                self._place_again(viewer, viewer.sighting, outbox)
        changed_sides = self._take_sheets(reading, now)
        self._update_players(reading, outbox)
        for team, text in self.teammates.apply(reading.rosters, now):
            outbox.tell_team(team, text)
        self._update_panels(reading, outbox, changed_sides)
        announce(reading.changes.events, self.board, self.viewers, self._located, outbox)
        self._forget_stale_fixes(now, outbox)
        if self.windows.census.starts_round(len(changes), now):
            outbox.looking.update(window.viewer for window in self.windows if window.partial)
        return self._deliver(outbox, delivery)

    def move(self, viewer: Viewer, sighting: Sighting) -> Delivery:
        messages = self._place(viewer, sighting)
        return {window: self.refresh(window) + messages for window in self.windows.of(viewer)}

    def refresh(self, window: Window) -> list[str]:
        messages = self.windows.refresh(window)
        return [self.snapshot(window)] if messages is None else messages

    def changed_by(self, player_id: UUID, fix: Fix) -> list[Pda]:
        """The systems that must follow this fix up."""
        return [part for part, panel in self._panels.items() if panel.is_changed_by(player_id, fix)]

    def remove(self, player_id: UUID) -> None:
        if viewer := self.viewers.pop(player_id, None):
            self._located.put(viewer, None)
            self.teammates.leave(viewer.team)
            for window in list(self.windows.of(viewer)):
                self.windows.close(window)
        for panel in self._panels.values():
            panel.forget(player_id)

    def snapshot(self, window: Window, cursor: Cursor = NOTHING, *, as_message: bool = True) -> str:
        viewer = window.viewer
        teammates = self.teammates.of(viewer.team, str(viewer.sheet.player.pk), self._now)
        fields = {"signal": viewer.signal, "teammates": teammates, **viewer.levels}
        for panel in self._panels.values():
            fields |= panel.fields(viewer.sheet.player.pk)
        if window.partial:
            fields |= {"gameTag": self._game_tag, "view": window.view(), "counts": window.count.blocks}
            markers = markers_since(cursor - {self._game_tag}, window.markers_by_tag(self.board))
        else:
            markers = f'"markers":[{",".join(window.encoded_markers(self.board))}]'
        head = message("snapshot", **fields) if as_message else encode(fields)
        game = "" if self._game_tag in cursor else f',"game":{self._game_json}'
        return f'{head[:-1]}{game},{viewer.state_json},"messages":{viewer.messages_json},{markers}}}'

    def _near(self, changes: Changes) -> set[Viewer]:
        things = [one for change in changes.values() for one in change if one]
        spots = {(one.vector, one.sight_meters) for one in things if one.vector}
        near = {
            viewer
            for there, meters in spots
            for viewer, apart in self._located.within(there, meters or DETECTOR_METERS).items()
            # A detector that has found something shows nothing of what lies further off.
            if meters or viewer.signal != DETECTED or apart <= viewer.detection_meters
        }
        if any(one.meters_from for one in things):
            near.update(viewer for viewer in self.viewers.values() if viewer.detector.anomaly_meters)
        return near

    def _place(self, viewer: Viewer, sighting: Sighting | None) -> list[str]:
        old_signal = viewer.signal
        viewer.stand_at(self.game, sighting)
        viewer.look_around(self.board)
        self._located.put(viewer, viewer.vector)
        if sighting and sighting.at < self._oldest_fix_at:
            self._oldest_fix_at = sighting.at
        return viewer.signal_change(old_signal) + viewer.measure(self._meters)

    def _place_again(self, viewer: Viewer, sighting: Sighting | None, outbox: Outbox) -> None:
        outbox[viewer] += self._place(viewer, sighting)
        outbox.looking.add(viewer)

    def _forget_stale_fixes(self, now: datetime, outbox: Outbox) -> None:
        oldest = now - FIX_LIFETIME
        if self._oldest_fix_at < oldest:
            self._oldest_fix_at = now
            for viewer in self.viewers.values():
                if viewer.sighting and viewer.sighting.at < oldest:
                    self._place_again(viewer, None, outbox)
                elif viewer.sighting:
                    self._oldest_fix_at = min(self._oldest_fix_at, viewer.sighting.at)

    def _deliver(self, outbox: Outbox, delivery: Delivery) -> Delivery:
        """A window's markers come first, or a snapshot in their place."""
        outgrown = []
        for viewer in outbox.looking | outbox.resync:
            for window in self.windows.of(viewer):
                messages = self.windows.refresh(window)
                if viewer in outbox.resync:
                    delivery[window] = [self.snapshot(window)]
                elif messages is None:
                    delivery[window] = []
                    outgrown.append(window)
                elif messages:
                    delivery[window] += messages
        is_for_all = outbox.shared or outbox.by_team
        for window in self.windows if is_for_all else chain.from_iterable(map(self.windows.of, outbox)):
            if messages := outbox.messages_of(window.viewer):
                delivery[window] += messages
        # Last, since it already holds what the step's other messages tell.
        for window in outgrown:
            delivery[window].append(self.snapshot(window))
        return delivery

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
                self._place(viewer, seen if seen and seen.is_fresh(now) else None)
        return changed_sides

    def _update_players(self, reading: Reading, outbox: Outbox) -> None:
        respawning = {team: self.board.respawning_targets(team) for team in self.teammates.audiences}
        supply_changed = any(self._respawning.get(team, away) != away for team, away in respawning.items())
        self._respawning = respawning
        everyone = supply_changed or reading.changes.everyone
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
            self._update_wanted(viewer, outbox)
        for viewer in read_again:
            if viewer.detector != viewer.sheet.detector:
                self._place_again(viewer, viewer.sighting, outbox)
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
        told = [panel.apply(reading.panels[part], events) for part, panel in self._panels.items()]
        resync = changed_sides | {player_id for one in told for player_id in one.resync}
        for viewer in self._watching(resync):
            outbox[viewer] = []
            outbox.resync.add(viewer)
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

    def _update_wanted(self, viewer: Viewer, outbox: Outbox) -> None:
        if (wanted := self._wanted_by(viewer)) != viewer.wanted:
            viewer.wanted = wanted
            self._place_again(viewer, viewer.sighting, outbox)
