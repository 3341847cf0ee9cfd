from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.editing import assign, current
from world.db import bulk
from world.engine.batches import long_work
from world.engine.lock import Lock, locked
from world.models import Game, Job, Player, Team
from world.models.events import Recipients
from world.money.actions import open_accounts
from world.players.signals import access_ended
from world.teams.actions import change_team, delete_team, limited_to, teams_named

PLAYERS_AT_ONCE = 200


def create_player(
    *,
    game: Game,
    name: str,
    team: Team | None = None,
    leader: bool = False,
    medic: bool = False,
    by: str = "",
) -> Player:
    with locked(game.pk, by=by) as lock:
        player = Player(game=lock.game)
        assign(lock, player, {"name": name, "team": team, "medic": medic})
        player.issue_token()
        open_accounts(lock, [player])
        player.save(force_insert=True)
        lock.emit("player.created", player, player=player)
        _set_leader(lock, player, leader)
    return player


def _set_leader(lock: Lock, player: Player, leader: bool) -> None:
    if player.leader == leader:
        return
    player.leader = leader
    player.save(update_fields=["leader"])
    if leader:
        notice = gettext_noop("You now lead your team. The flag on the map has your commands.")
        lock.emit("leader.appointed", player, player=player, notice=notice)
    else:
        lock.emit("leader.dismissed", player, player=player)


class CheckIn(NamedTuple):
    # Of its first event in the history.
    number: int
    at: datetime
    size: int
    # Those who have not joined, and to whom nothing has happened in the game.
    waiting: list[Player]


def check_in(
    *, game: Game, names: list[str], teams: Mapping[str, str] | None = None, by: str = ""
) -> tuple[list[Player], list[str]]:
    """Add the names that are new, or none if one is refused. Returns those players, and the other names.

    `teams` gives the name of a player's team by their own. A team that the game lacks is made.
    """
    # The slow part comes before the lock, which a running game is waiting for.
    candidates = _candidates(game, names, teams or {})
    for player in candidates:
        player.issue_token()
    job = Job(title=_("Check-in"), advice=_("Give the list again to add the rest."))
    with long_work(game.pk, job, by=by) as work:
        lock = work.lock
        added, known = _new_and_known(game, candidates, teams or {})
        founded = unsaved_teams(added)
        bulk.insert_all(founded)
        number = lock.game.last_event_number + len(lock.events) + 1
        for team in founded:
            lock.emit("team.created", team, check_in=number)
        for some in work.chunks(added, PLAYERS_AT_ONCE):
            open_accounts(lock, list(some))
            bulk.insert_all(some)
            for player in some:
                lock.emit("player.created", player, player=player, check_in=number)
    return added, known


def preview_check_in(
    *, game: Game, names: list[str], teams: Mapping[str, str] | None = None
) -> tuple[list[Player], list[str]]:
    """What `check_in` would return now. Nothing is saved."""
    return _new_and_known(game, _candidates(game, names, teams or {}), teams or {})


def unsaved_teams(players: list[Player]) -> list[Team]:
    """The teams that checking these players in would make."""
    return list(dict.fromkeys(one.team for one in players if one.team and one.team._state.adding))


def last_check_in(game: Game) -> CheckIn | None:
    created = game.events.filter(kind="player.created", data__has_key="check_in")
    if (last := created.order_by("-number").first()) is None:
        return None
    number = last.data["check_in"]
    own = created.filter(number__gte=number)
    waiting = game.players.filter(pk__in=own.values("player_id"), first_opened_at=None, last_position=None)
    waiting = waiting.exclude(pk__in=_involved_since(game, number))
    return CheckIn(number, last.at, own.count(), list(waiting))


def _involved_since(game: Game, number: int) -> Any:
    since = game.events.filter(number__gte=number, player_id__isnull=False)
    return since.exclude(kind__startswith="player.").values("player_id")


def undo_check_in(*, game: Game, number: int, by: str = "") -> list[Player]:
    """Delete those of the last check-in who have not joined. `number` is the one that the GM saw."""
    job, removed = Job(title=_("Undoing the check-in"), advice=_("Do it again.")), list[Player]()
    with long_work(game.pk, job, by=by) as work:
        lock = work.lock
        last = last_check_in(lock.game)
        if last is None or last.number != number:
            raise ValidationError(_("That is no longer the last check-in. Nobody was removed."))
        seen = lock.game.last_event_number
        for some in work.chunks(last.waiting, PLAYERS_AT_ONCE):
            # Opening the PDA takes no game lock, so their rows are locked and read again.
            rows = Player.objects.filter(pk__in=[player.pk for player in some], first_opened_at=None)
            rows = rows.exclude(pk__in=_involved_since(game, seen + 1))
            for player in rows.select_for_update():
                removed.append(player)
                lock.emit("player.deleted", player, player=player)
            rows.delete()
        _undo_teams(lock, number)
    return removed


def _undo_teams(lock: Lock, check_in_number: int) -> None:
    """The teams that the check-in made go too, unless they have come into use."""
    made = lock.game.events.filter(kind="team.created", data__check_in=check_in_number)
    ids = list(made.values_list("subject_id", flat=True))
    for team in lock.game.teams.filter(pk__in=ids, players=None, xp_tallies=None, points_lines=None):
        if not limited_to(team):
            delete_team(team=team)


def _candidates(game: Game, names: list[str], teams: Mapping[str, str]) -> list[Player]:
    # A team's name has the same limits as a player's.
    field = Player._meta.get_field("name")
    for name in (*names, *set(teams.values())):
        try:
            field.clean(name, None)
        except ValidationError as error:
            raise ValidationError(f"“{name[:40]}”: {error.messages[0]}") from error
    return [Player(game=game, name=name) for name in names]


def _new_and_known(
    game: Game, candidates: list[Player], teams: Mapping[str, str]
) -> tuple[list[Player], list[str]]:
    taken = {name.casefold() for name in game.players.values_list("name", flat=True)}
    added, known = [], []
    for player in candidates:
        if player.name.casefold() in taken:
            known.append(player.name)
        else:
            taken.add(player.name.casefold())
            added.append(player)
    sides = [(player, teams[player.name]) for player in added if player.name in teams]
    found = teams_named(game, (name for _player, name in sides)) if sides else {}
    for player, name in sides:
        player.team = found[name]
    return added, known


def rename_player(*, player: Player, name: str, by: str = "") -> Player:
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        if assign(lock, player, {"name": name}):
            player.save()
            lock.emit("player.renamed", player, player=player, recipients=Recipients.with_team(player))
    return player


def update_player(*, player: Player, by: str = "", **values: Any) -> Player:
    """Any of their settings, all or nothing."""
    with locked(player.game_id, by=by) as lock:
        if "medic" in values:
            _mark_medic(lock, current(lock, player), values["medic"])
        if "leader" in values:
            _set_leader(lock, current(lock, player), values["leader"])
        if "name" in values:
            rename_player(player=player, name=values["name"])
        if "team" in values:
            change_team(player=player, team=values["team"])
        return current(lock, player)


def _mark_medic(lock: Lock, player: Player, medic: bool) -> None:
    if assign(lock, player, {"medic": medic}):
        player.save(update_fields=["medic"])
        lock.emit("player.medic_changed", player, player=player, medic=medic)


def revoke_access(*, player: Player, by: str = "") -> None:
    """End the player's link, sessions and sockets. Their progress stays."""
    with locked(player.game_id, by=by) as lock:
        Player.objects.filter(pk=player.pk).update(token_fingerprint="", code_fingerprint="")
        access_ended.send(lock, player)
        lock.emit("player.revoked", player, player=player)


def reissue_access(*, player: Player, by: str = "") -> Player:
    """A new link, which ends the old one with its sessions and sockets."""
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        player.issue_token()
        player.save()
        access_ended.send(lock, player)
        lock.emit("player.reissued", player, player=player)
    return player


def delete_player(*, player: Player, by: str = "") -> None:
    with locked(player.game_id, by=by) as lock:
        access_ended.send(lock, player)
        lock.emit("player.deleted", player, player=player)
        Player.objects.filter(pk=player.pk).delete()
