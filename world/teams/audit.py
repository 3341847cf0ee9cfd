"""The teams' points, against the history of who changed sides."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from world.models import Game, Team, TeamXp


def points_stay_with_their_team(game: Game) -> Iterator[str]:
    teams = {str(team.pk): team for team in game.teams.all()}
    players = {player.pk: player for player in game.players.all()}
    won: Counter[tuple[Any, str]] = Counter()
    accounted: Counter[Any] = Counter()
    for event in game.events_since_reset.filter(kind="player.changed_team").order_by("number").iterator():
        won[event.player_id, event.data["left"]] += event.data["xp_so_far"] - accounted[event.player_id]
        accounted[event.player_id] = event.data["xp_so_far"]
    for player in players.values():
        won[player.pk, str(player.team_id)] += player.xp - accounted[player.pk]
    shares = game.events_since_reset.filter(kind="progress.completed", data__has_key="together")
    for share in shares.iterator():
        won[share.player_id, share.data["team"]] -= share.data["xp"]

    rows = TeamXp.objects.filter(team__game=game)
    kept = Counter({(row.player_id, str(row.team_id)): row.xp for row in rows})
    for key in won.keys() | kept.keys():
        player_id, team_id = key
        if player_id in players and team_id in teams and won[key] != kept[key]:
            yield f"{players[player_id]} won {won[key]} XP for {teams[team_id]}, which has {kept[key]} of it."
    yield from _shared_quests_score(game, teams)


def _shared_quests_score(game: Game, teams: dict[str, Team]) -> Iterator[str]:
    """The rows with no player also hold what deleted players won, so they may come to more."""
    won: Counter[str] = Counter()
    for event in game.events_since_reset.filter(kind="progress.team_completed").iterator():
        won[event.data["team"]] += event.data.get("points", 0)
    for team_id in won.keys() & teams.keys():
        team = teams[team_id]
        kept = sum(team.xp_tallies.filter(player=None).values_list("xp", flat=True))
        if kept < won[team_id]:
            yield f"{team} won {won[team_id]} XP by shared quests, but has {kept} of it."
