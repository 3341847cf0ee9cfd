"""Turns changes and fixes into messages, for every connected player of one game.

It does no I/O. Its invariant: a player's snapshot plus their messages equals a fresh snapshot.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from uuid import UUID

from game.pda import rooms
from game.pda.board import Board
from game.pda.grid import Grid
from game.pda.outbox import Outbox
from game.pda.reading import Reading
from game.pda.things import apply_things
from game.pda.viewer import Viewer
from game.pda.wire import GameState, marker_change, message
from world.engine.things import encode
from world.geo.positions import FIX_LIFETIME, Sighting
from world.models import Event, Game, Quest

NOTICE_METERS = 200


class PdaFeed:
    game: Game
    game_state: GameState

    def __init__(self) -> None:
        self.board = Board()
        self.quests: list[Quest] = []
        self.viewers: dict[UUID, Viewer] = {}
        self._located = Grid[Viewer](NOTICE_METERS)
        self._respawning: frozenset[UUID] = frozenset()
        # No viewer's fix is older, so that most steps need not look for stale ones.
        self._oldest_fix_at = datetime.max.replace(tzinfo=UTC)

    def apply(self, reading: Reading, now: datetime) -> Outbox:
        """Players in the reading who were not watching yet become viewers, and need a `snapshot`."""
        self.game = reading.changes.game
        game_changed = False
        if reading.game_state is not None and reading.quests is not None:
            game_changed = reading.game_state != getattr(self, "game_state", None)
            self.game_state, self.quests = reading.game_state, reading.quests

        gone = dict.fromkeys(self.board.things) if reading.changes.everything else {}
        gated = (viewer for viewer in self.viewers.values() if viewer.wanted is not None)
        outbox = apply_things(self.board, gone | reading.things, self._located, gated)
        if game_changed:
            outbox.tell_all(message("game", game=self.game_state))
            # The detection range may be another now.
            for viewer in self.viewers.values():
                outbox[viewer] += self.move(viewer, viewer.sighting)
        self._update_players(reading, now, outbox)
        for viewer in self._update_rooms(reading, outbox):
            outbox[viewer] = [self.snapshot(viewer), *([rooms.info(viewer.room)] if viewer.room else [])]
        for event in reading.changes.events:
            if event.kind == "collectible.taken" and event.player_id in self.viewers:
                outbox[self.viewers[event.player_id]].append(rooms.take_self(event))
            if "notice" in event.data:
                self._announce(event, outbox)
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
        return messages + viewer.signal_change(old_signal)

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

    def snapshot(self, viewer: Viewer, *, as_message: bool = True) -> str:
        markers = ",".join(viewer.encoded_markers(self.board))
        fields = {
            "game": self.game_state,
            **(viewer.state or {}),
            "signal": viewer.signal,
            "room": viewer.room,
        }
        head = message("snapshot", **fields) if as_message else encode(fields)
        return f'{head[:-1]},"markers":[{markers}]}}'

    def _update_players(self, reading: Reading, now: datetime, outbox: Outbox) -> None:
        for player_id, sheet in reading.sheets.items():
            if sheet is None:
                self.remove(player_id)
            elif player_id in self.viewers:
                self.viewers[player_id].sheet = sheet
            else:
                viewer = self.viewers[player_id] = Viewer(sheet)
                viewer.wanted = self._wanted_by(viewer)
                seen = reading.sightings.get(player_id)
                self.move(viewer, seen if seen and seen.is_fresh(now) else None)

        respawning = self.board.respawning_targets()
        supply_changed, self._respawning = respawning != self._respawning, respawning
        everyone = supply_changed or reading.changes.everything
        for viewer in (
            self.viewers.values() if everyone else filter(None, map(self.viewers.get, reading.sheets))
        ):
            state = viewer.sheet.describe(self.quests, respawning)
            if state != viewer.state:
                viewer.state = state
                outbox[viewer].append(message("player", **state))
            outbox[viewer] += self._update_wanted(viewer)

    def _update_rooms(self, reading: Reading, outbox: Outbox) -> list[Viewer]:
        """Returns those whose room is another one now, which only a snapshot can tell them."""
        if not (reading.rooms or reading.sheets):
            return []
        events: dict[int | None, list[Event]] = defaultdict(list)
        for event in reading.changes.events:
            events[event.data.get("room")].append(event)
        moved, told = [], {}
        for viewer in [viewer for viewer in self.viewers.values() if viewer.room or viewer.sheet.room]:
            old, inside = viewer.room, viewer.sheet.room
            new = viewer.room = reading.rooms.get(inside.number, old) if inside else None
            if not rooms.is_same_room(old, new):
                moved.append(viewer)
            elif old and new and new["number"] in reading.rooms:
                if id(old) not in told:
                    told[id(old)] = (old, rooms.room_changes(old, new, events[new["number"]]))
                outbox[viewer] += told[id(old)][1]
        return moved

    def _wanted_by(self, viewer: Viewer) -> frozenset[UUID] | None:
        return viewer.sheet.needed_targets(self.quests) if self.game.markers == Game.Markers.QUEST else None

    def _update_wanted(self, viewer: Viewer) -> list[str]:
        wanted = self._wanted_by(viewer)
        if wanted == viewer.wanted:
            return []
        before = [(thing, viewer.marker_for(thing)) for thing in self.board.things.values()]
        viewer.wanted = wanted
        messages = [text for thing, old in before for text in marker_change(old, viewer.marker_for(thing))]
        return messages + self.move(viewer, viewer.sighting)

    def _announce(self, event: Event, outbox: Outbox) -> None:
        """To the event's player, else to those near its thing, else to all."""
        audience: Iterable[Viewer] = self.viewers.values()
        if event.player_id:
            audience = [self.viewers[event.player_id]] if event.player_id in self.viewers else []
        elif "marker" in event.data:
            thing = self.board.things.get((event.subject, event.subject_id))
            near = self._located.within(thing.vector, NOTICE_METERS) if thing and thing.vector else ()
            audience = [viewer for viewer in near if thing and viewer.may_see(thing)]
        notice = message("notice", text=event.data["notice"], event=event.kind)
        for viewer in audience:
            if notice not in outbox[viewer]:
                outbox[viewer].append(notice)
