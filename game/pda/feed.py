"""Turns changes and fixes into messages, for every connected player of one game.

It does no I/O. Its invariant: a player's snapshot plus their messages equals a fresh snapshot.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from uuid import UUID

from game.pda.board import Board
from game.pda.grid import Grid
from game.pda.outbox import Outbox
from game.pda.reading import Reading
from game.pda.sheets import last_messages
from game.pda.things import apply_things
from game.pda.viewer import Viewer
from game.pda.wire import GameState, GmMessage, marker_change
from world.engine.systems import System, declared
from world.engine.things import encode, message
from world.geo.fixes import Fix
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
        self._panels = {system: system.panel() for system in declared() if system.panel}
        self._broadcasts: list[GmMessage] = []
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
        self._update_panels(reading, outbox)
        self._announce(reading.changes.events, outbox)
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
        for panel in self._panels.values():
            panel.forget(player_id)

    def snapshot(self, viewer: Viewer, *, as_message: bool = True) -> str:
        markers = ",".join(viewer.encoded_markers(self.board))
        fields = {"game": self.game_state, "signal": viewer.signal}
        for panel in self._panels.values():
            fields |= panel.fields(viewer.sheet.player.pk)
        head = message("snapshot", **fields) if as_message else encode(fields)
        return f'{head[:-1]},{viewer.state_json},"messages":{viewer.messages_json},"markers":[{markers}]}}'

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
        read_again = self._watching(reading.sheets)
        described = self.viewers.values() if everyone else read_again
        changed = {viewer for viewer in described if self._describe(viewer, respawning)}
        if reading.broadcasts is not None:
            self._broadcasts = reading.broadcasts
        changed.update(
            self._hand_out_messages(read_again if reading.broadcasts is None else self.viewers.values())
        )
        for viewer in changed:
            outbox[viewer].append(viewer.player_message())
        for viewer in described:
            outbox[viewer] += self._update_wanted(viewer)

    def _describe(self, viewer: Viewer, respawning: frozenset[UUID]) -> bool:
        """Whether their own state has changed."""
        state = viewer.sheet.describe(self.quests, respawning)
        if state == viewer.state:
            return False
        viewer.state, viewer.state_json = state, encode(state)[1:-1]
        return True

    def _hand_out_messages(self, viewers: Iterable[Viewer]) -> Iterator[Viewer]:
        """Those whose messages have changed. All who have none of their own share one encoding."""
        shared = encode(last_messages([], self._broadcasts))
        for viewer in viewers:
            own = viewer.sheet.messages
            text = encode(last_messages(own, self._broadcasts)) if own else shared
            if text != viewer.messages_json:
                viewer.messages_json = text
                yield viewer

    def _update_panels(self, reading: Reading, outbox: Outbox) -> None:
        events = reading.changes.events
        told = [panel.apply(reading.panels[system], events) for system, panel in self._panels.items()]
        resync = {player_id for one in told for player_id in one.resync}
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

    def _announce(self, events: list[Event], outbox: Outbox) -> None:
        """Each notice is encoded once, and nobody is told the same twice in a step."""
        told_all = set()
        for event in events:
            if "notice" not in event.data:
                continue
            notice = message("notice", text=event.data["notice"], event=event.kind)
            audience = self._audience_of(event)
            if audience is None:
                if notice not in told_all:
                    told_all.add(notice)
                    outbox.tell_all(notice)
                continue
            for viewer in audience:
                if notice not in outbox[viewer]:
                    outbox[viewer].append(notice)

    def _audience_of(self, event: Event) -> list[Viewer] | None:
        """None for all. What names a marker and is for everyone goes only to those near it."""
        recipients = event.recipients
        if not recipients.everyone:
            return self._watching(recipients.players)
        if "marker" not in event.data:
            return None
        thing = self.board.things.get((event.subject, event.subject_id))
        near = self._located.within(thing.vector, NOTICE_METERS) if thing and thing.vector else ()
        return [viewer for viewer in near if thing and viewer.may_see(thing)]
