from collections.abc import Iterable
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.actions.signals import Undone
from world.engine.batches import long_work
from world.engine.lock import Lock, locked, once_released
from world.models import Game, Job, Player, Team
from world.models.purposes import Play, purpose_of, rows_in_game, tables
from world.models.teams import ForTeams
from world.rules.names import name_key
from world.teams.rules import free_color, named_color
from world.teams.signals import team_changed

MAX_TEAMS = 100
SENT = Play(outlives_reset=True)
MOST_NAMED = 10
MEMBERS_AT_ONCE = 20


def teams_named(game: Game, names: Iterable[str]) -> dict[str, Team]:
    """The game's team for each name. One that it lacks is made up, and not saved."""
    known = {name_key(team.name): team for team in game.teams.all()}
    found = {}
    # "Red" is served first, so that another team does not take its colour.
    for name in sorted(dict.fromkeys(names), key=lambda name: not named_color(name)):
        if (key := name_key(name)) not in known:
            _require_room(len(known) + 1)
            known[key] = Team(game=game, name=name, color=free_color(known.values(), name))
        found[name] = known[key]
    return found


def create_team(*, game: Game, name: str, color: str | None = None, by: str = "") -> Team:
    """With no colour given, it gets one that no other team has."""
    with locked(game.pk, by=by) as lock:
        _require_room(game.teams.count() + 1)
        team = Team(game=lock.game)
        assign(
            lock,
            team,
            {"name": name, "color": free_color(game.teams.all(), name) if color is None else color},
        )
        team.save(force_insert=True)
        lock.emit("team.created", team)
    return team


def update_team(*, team: Team, by: str = "", **values: Any) -> Team:
    with locked(team.game_id, by=by) as lock:
        team = current(lock, team)
        if assign(lock, team, values):
            team.save()
            lock.emit("team.edited", team)
    return team


def limited_to(team: Team) -> list[Model]:
    """What names the team in its `team_ids`, apart from messages that have been sent."""
    kinds = [model for model in tables() if issubclass(model, ForTeams) and purpose_of(model) != SENT]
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
        if team.players.count() <= MEMBERS_AT_ONCE:
            _disband(lock, team)
        else:
            _require_deletable(team)
            once_released(partial(_disband_in_batches, team, lock.by))


def _disband_in_batches(team: Team, by: str) -> None:
    job = Job(title=_("Deleting a team"), advice=_("Do it again."))
    with long_work(team.game_id, job, by=by) as work:
        for player in work.rows(team.players.all(), list(team.players.values_list("pk", flat=True))):
            _move(work.lock, player, None)
        # Someone else may have deleted it meanwhile.
        for present in work.lock.game.teams.filter(pk=team.pk):
            _disband(work.lock, present)


def _disband(lock: Lock, team: Team) -> None:
    _require_deletable(team)
    for player in team.players.all():
        _move(lock, player, None)
    lock.emit("team.deleted", team)
    team.delete()


def _require_deletable(team: Team) -> None:
    if reason := why_undeletable(team):
        raise ValidationError(reason)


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
    _tell_of_move(lock, player, left)


def _tell_of_move(lock: Lock, player: Player, left: Any) -> None:
    team = player.team
    # From `left` and `xp_so_far` the audit works out what each team was won.
    sides: dict[str, Any] = {"left": left, "team": player.team_id, "to": team and team.name}
    lock.emit("player.changed_team", player, player=player, xp_so_far=player.xp, **sides)
    team_changed.send(lock, player)


def _require_room(total: int) -> None:
    if total > MAX_TEAMS:
        raise ValidationError(_("A game can have at most %d teams.") % MAX_TEAMS)


def follow_undo(lock: Lock, undone: Undone) -> None:
    for team in undone.rows(Team):
        team.clean()
    if undone.returned.get(Team):
        _require_room(lock.game.teams.count())
    for player in undone.rows(Player, "team"):
        _tell_of_move(lock, player, undone.reverted[Player][player.pk]["team_id"])
