"""The database half of the PDA feed: reads each change once, however many players watch."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from game.live.changes import Changes
from game.pda.board import NO_TEAM
from game.pda.broadcasts import Broadcasts, read_broadcasts
from game.pda.player_state import Sheet, read_sheets
from game.pda.quest_books import read_quests
from game.pda.teammates import Roster, Watched, read_rosters
from game.pda.wire import GameState, describe_game
from world.engine import systems
from world.engine.panels import Drift, Meter
from world.engine.things import Thing, ThingKey
from world.geo.belief import Sighting
from world.models import Game, Player
from world.quests.models import Quest
from world.surfaces.pda import Pda, pda_parts
from world.tracking import positions

UNWATCHED = Watched()


@dataclass(frozen=True)
class Reading:
    changes: Changes
    # None for a thing that has gone. With `changes.everything`, all that there is.
    things: dict[ThingKey, Thing | None]
    # None for a player who has gone.
    sheets: dict[UUID, Sheet | None]
    sightings: dict[UUID, Sighting]
    # What each system's panel has read.
    panels: dict[Pda, Any]
    # The last messages to everyone and to teams, if there may be a new one.
    broadcasts: Broadcasts | None
    # Both only with `changes.everything`.
    quests: list[Quest] | None
    game_state: GameState | None
    # Of the teams that were looked at.
    rosters: dict[str, Roster]
    # Both only with `changes.everything`: the gauges' meters by name, and the drifts that apply.
    meters: dict[str, Meter] | None
    drifts: list[Drift] | None
    # What the drifts read. It is newer than the sheets.
    drifted: list[Mapping[UUID, Mapping[str, Any]]]
    # The subjects whose things move now. `things` has all of theirs.
    moving: frozenset[str]


def read(
    changes: Changes,
    watching: Collection[UUID],
    joining: Collection[UUID],
    teams: Watched = UNWATCHED,
    drifts: Collection[Drift] = (),
    moving: frozenset[str] = frozenset(),
) -> Reading:
    game = changes.game
    if changes.everything:
        moving = frozenset(subject for part in pda_parts() for subject in part.moving_subjects(game))
    things: dict[ThingKey, Thing | None] = {}
    for system in systems.declared():
        ids = None if changes.everything or system.subject in moving else changes.ids_of(system.subject)
        if ids is None or ids:
            things |= dict.fromkeys((system.subject, changed) for changed in ids or ())
            things |= {thing.key: thing for thing in system.things(game.pk, ids)}

    named = {event.player_id for event in changes.events if event.player_id}
    named.update(*(event.recipients.players for event in changes.events))
    if watching and (told := {team for event in changes.events for team in event.recipients.teams}):
        named.update(Player.objects.filter(team__in=told).values_list("pk", flat=True))
    player_ids = {*(watching if changes.everyone else filter(watching.__contains__, named)), *joining}
    sheets = read_sheets(game.pk, player_ids)
    has_broadcast = changes.everything or any(
        event.subject in ("broadcast", "message") and not event.player_id for event in changes.events
    )
    return Reading(
        changes,
        things,
        {player_id: sheets.get(player_id) for player_id in player_ids},
        positions.last_sightings(list(joining)) if joining else {},
        {one: one.panel.read(game.pk, changes.events, sheets.keys()) for one in pda_parts() if one.panel},
        read_broadcasts(game.pk) if has_broadcast else None,
        read_quests(game.pk) if changes.everything else None,
        describe_game(game) if changes.everything else None,
        read_rosters(game, _teams_to_read(changes, teams, sheets, joining)),
        _read_meters(game) if changes.everything else None,
        _drifts_in(game) if changes.everything else None,
        [drift.read(game.pk) for drift in drifts if watching],
        moving,
    )


def _read_meters(game: Game) -> dict[str, Meter]:
    gauges = (part.gauge for part in pda_parts() if part.gauge)
    return {gauge.name: meter for gauge in gauges if (meter := gauge.read(game))}


def _drifts_in(game: Game) -> list[Drift]:
    return [part.drift for part in pda_parts() if part.drift and part.drift.applies(game)]


def _teams_to_read(
    changes: Changes, watched: Watched, sheets: dict[UUID, Sheet], joining: Collection[UUID]
) -> set[str]:
    members_changed = changes.everyone or changes.ids_of("player")
    arriving = {
        sheet.team for pk, sheet in sheets.items() if pk in joining or sheet.team not in watched.teams
    }
    return (arriving | (watched.teams if members_changed else watched.due)) - {NO_TEAM}
