from collections.abc import Iterable, Iterator
from colorsys import hsv_to_rgb
from itertools import chain, count
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.engine.lock import Lock, locked
from world.engine.systems import declared
from world.files.names import name_key
from world.models import Game, Message, Player, Team
from world.models.purposes import rows_in_game, tables
from world.models.teams import ForTeams

MAX_TEAMS = 100
MOST_NAMED = 10
COLORS = ("#1f77b4", "#d62728", "#2ca02c", "#ff7f0e", "#9467bd", "#17becf", "#e377c2", "#8c564b", "#bcbd22")
# Hues this far apart never repeat.
GOLDEN_TURN = 0.381966


def unused_colors(game: Game) -> Iterator[str]:
    taken = {color.lower() for color in game.teams.values_list("color", flat=True)}
    mixed = (hsv_to_rgb(step * GOLDEN_TURN % 1, 0.8, 0.6) for step in count())
    spare = ("#" + bytes(round(255 * part) for part in color).hex() for color in mixed)
    return (color for color in chain(COLORS, spare) if color not in taken)


def teams_named(game: Game, names: Iterable[str]) -> dict[str, Team]:
    """The game's team for each name. One that it lacks is made up, and not saved."""
    known, colors = {name_key(team.name): team for team in game.teams.all()}, unused_colors(game)
    found = {}
    for name in dict.fromkeys(names):
        if (key := name_key(name)) not in known:
            _require_room(len(known) + 1)
            known[key] = Team(game=game, name=name, color=next(colors))
        found[name] = known[key]
    return found


def create_team(*, game: Game, name: str, color: str | None = None, by: str = "") -> Team:
    """With no colour given, it gets one that no other team has."""
    with locked(game.pk, by=by) as lock:
        _require_room(game.teams.count() + 1)
        team = Team(game=lock.game)
        assign(lock, team, {"name": name, "color": next(unused_colors(game)) if color is None else color})
        _require_own_name(team)
        team.save(force_insert=True)
        lock.emit("team.created", team)
    return team


def update_team(*, team: Team, by: str = "", **values: Any) -> Team:
    with locked(team.game_id, by=by) as lock:
        team = current(lock, team)
        if changed := assign(lock, team, values):
            if "name" in changed:
                _require_own_name(team)
            team.save()
            lock.emit("team.edited", team)
    return team


def limited_to(team: Team) -> list[Model]:
    """What names the team in its `team_ids`, apart from messages that have been sent."""
    kinds = [model for model in tables() if issubclass(model, ForTeams) and model is not Message]
    # A table that extends another would list its rows a second time.
    return [
        row
        for model in kinds
        if model._meta.get_field("team_ids").model is model
        for row in rows_in_game(model, team.game_id).filter(team_ids__icontains=str(team.pk))
    ]


def why_undeletable(team: Team) -> str | None:
    """Taking the team out of a list could empty it, and an empty list means everyone."""
    if not (rows := limited_to(team)):
        return None
    names = [f"{row._meta.verbose_name} “{row}”" for row in rows[:MOST_NAMED]]
    if len(rows) > MOST_NAMED:
        names.append(f"… (+{len(rows) - MOST_NAMED})")
    return _("These are meant for “%(team)s”: %(names)s. Give them to other teams or delete them first.") % {
        "team": team.name,
        "names": ", ".join(names),
    }


def delete_team(*, team: Team, by: str = "") -> None:
    """Its members stay, in no team, and keep their own XP."""
    with locked(team.game_id, by=by) as lock:
        team = current(lock, team)
        if reason := why_undeletable(team):
            raise ValidationError(reason)
        for player in team.players.all():
            _move(lock, player, None)
        lock.emit("team.deleted", team)
        team.delete()


def change_team(*, player: Player, team: Team | None, by: str = "") -> Player:
    """What they have won so far stays with the team that they leave."""
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        _move(lock, player, team)
    return player


def _move(lock: Lock, player: Player, team: Team | None) -> None:
    left = player.team_id
    if not assign(lock, player, {"team": team}):
        return
    player.save(update_fields=["team"])
    # From `left` and `xp_so_far` the audit works out what each team was won.
    sides = {"left": left, "team": player.team_id, "to": team and team.name}
    lock.emit("player.changed_team", player, player=player, xp_so_far=player.xp, **sides)
    for system in declared():
        system.team_changed(lock, player)


def _require_room(total: int) -> None:
    if total > MAX_TEAMS:
        raise ValidationError(_("A game can have at most %d teams.") % MAX_TEAMS)


def _require_own_name(team: Team) -> None:
    others = team.game.teams.exclude(pk=team.pk).values_list("name", flat=True)
    if name_key(team.name) in map(name_key, others):
        raise ValidationError({"name": _("This game already has a team called “%s”.") % team.name})
