"""Where the members of a team are believed to be. Each team is told the differences, in one encoding."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

from game.pda.board import NO_TEAM
from game.pda.wire import Teammate
from world.engine.things import message
from world.models import Game, Player
from world.tracking import positions

# A phone in a pocket sends no fixes, so this is far longer than a fix counts for the detector.
SHOWN_FOR = timedelta(hours=1)
# Other processes save their fixes no more often.
SHORTEST_ROUND = timedelta(seconds=2)
# A larger team hears of moves less often, so that they cost a phone the same in any team.
ROUND_PER_MEMBER = timedelta(milliseconds=80)
# Places are in whole millionths of a degree, so that their differences are short and add up exactly.
PER_DEGREE = 1_000_000


class Member(NamedTuple):
    name: str
    north: int
    east: int
    at: datetime

    def age(self, now: datetime) -> int:
        return max(int((now - self.at).total_seconds()), 0)

    def describe(self, player_id: str, now: datetime) -> Teammate:
        return {
            "id": player_id,
            "name": self.name,
            "latitude": self.north / PER_DEGREE,
            "longitude": self.east / PER_DEGREE,
            "ageSeconds": self.age(now),
        }


# By the player's id.
Roster = dict[str, Member]


class Watched(NamedTuple):
    """The teams that have a viewer, and those of them whose next round has come."""

    teams: frozenset[str] = frozenset()
    due: frozenset[str] = frozenset()


def read_rosters(game: Game, teams: Collection[str]) -> dict[str, Roster]:
    rosters: dict[str, Roster] = {team: {} for team in teams}
    if not teams or not game.teammates_on_map or game.ended_at:
        return rosters
    ids = [UUID(team) for team in teams]
    players = Player.objects.filter(game=game, team__in=ids).exclude(token_fingerprint="")
    members = list(players.order_by().values_list("pk", "team_id", "name"))
    found = positions.believed_places([pk for pk, _team, _name in members])
    for pk, team, name in members:
        if pk in found:
            at, latitude, longitude = found[pk]
            north, east = round(latitude * PER_DEGREE), round(longitude * PER_DEGREE)
            rosters[str(team)][str(pk)] = Member(name, north, east, at)
    return rosters


class Teammates:
    def __init__(self) -> None:
        self._viewers: Counter[str] = Counter()
        # As last told, for the teams that have a viewer.
        self._rosters: dict[str, Roster] = {}
        self._round_at: dict[str, datetime] = {}

    @property
    def audiences(self) -> Collection[str]:
        """Those that have a viewer, `NO_TEAM` among them."""
        return self._viewers.keys()

    def join(self, team: str) -> None:
        self._viewers[team] += 1

    def leave(self, team: str) -> None:
        self._viewers[team] -= 1
        if not self._viewers[team]:
            del self._viewers[team]
            self._rosters.pop(team, None)
            self._round_at.pop(team, None)

    def watched(self, now: datetime) -> Watched:
        due = frozenset(team for team in self._rosters if self._is_due(team, now))
        return Watched(frozenset(self._rosters), due)

    def of(self, team: str, player_id: str, now: datetime) -> list[Teammate]:
        roster = self._rosters.get(team, {})
        return [member.describe(key, now) for key, member in sorted(roster.items()) if key != player_id]

    def apply(self, rosters: dict[str, Roster], now: datetime) -> Iterator[tuple[str, str]]:
        """Teams, each with its message. Who comes or goes is told at once; moves wait for the round."""
        for team in rosters.keys() & self._viewers.keys():
            new = {key: member for key, member in rosters[team].items() if now - member.at <= SHOWN_FOR}
            old = self._rosters.get(team)
            if old is None or self._is_due(team, now):
                self._round_at[team] = now
            else:
                new |= {key: old[key] for key in _staying(old, new)}
            self._rosters[team] = new
            if old is not None and old != new:
                yield team, _difference(old, new, now)
        # A team whose only viewers swapped sides after the reading was made is read in the next step.
        for team in self._viewers.keys() - self._rosters.keys() - {NO_TEAM}:
            self._rosters[team], self._round_at[team] = {}, now - SHOWN_FOR

    def _is_due(self, team: str, now: datetime) -> bool:
        length = max(SHORTEST_ROUND, ROUND_PER_MEMBER * len(self._rosters[team]))
        return abs(now - self._round_at[team]) >= length


def _staying(old: Roster, new: Roster) -> set[str]:
    return {key for key, member in new.items() if key in old and old[key].name == member.name}


def _difference(old: Roster, new: Roster, now: datetime) -> str:
    staying, short = _staying(old, new), _shortest_starts(old)
    parts = {
        "moved": {
            short[key]: [member.north - old[key].north, member.east - old[key].east, member.age(now)]
            for key, member in new.items()
            if key in staying and member != old[key]
        },
        "gone": [key for key in old if key not in staying],
        "new": [member.describe(key, now) for key, member in new.items() if key not in staying],
    }
    return message("teammates", **{name: part for name, part in parts.items() if part})


def _shortest_starts(ids: Collection[str]) -> dict[str, str]:
    """For each id, as much of its start as no other has."""
    shared = dict.fromkeys(ids, 0)
    for pair in pairwise(sorted(ids)):
        length = next(index for index, (a, b) in enumerate(zip(*pair, strict=True)) if a != b)
        for one in pair:
            shared[one] = max(shared[one], length)
    return {one: one[: length + 1] for one, length in shared.items()}
