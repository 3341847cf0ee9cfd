from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.editing import assign, current
from world.db import bulk
from world.engine.batches import long_work
from world.engine.lock import Lock, locked
from world.models import Game, Job, Player, PlayerDetails, Team
from world.models.events import Recipients
from world.money.actions import open_accounts
from world.players.queries import details_of
from world.players.rules import PHONE, REAL_NAME, Entrant, changed_details, free_names, pair_up, people_among
from world.players.signals import access_ended
from world.rules.names import name_key
from world.teams.actions import change_team, delete_team, limited_to, teams_named

PLAYERS_AT_ONCE = 200


def create_player(
    *,
    game: Game,
    name: str,
    team: Team | None = None,
    leader: bool = False,
    medic: bool = False,
    details: Mapping[str, str | None] | None = None,
    by: str = "",
) -> Player:
    with locked(game.pk, by=by) as lock:
        player = Player(game=lock.game)
        assign(lock, player, {"name": name, "team": team, "medic": medic})
        player.issue_token()
        open_accounts(lock, [player])
        player.save(force_insert=True)
        _change_details(player, details or {})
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


class Arrival(NamedTuple):
    """What becomes of one row of a list."""

    entrant: Entrant
    player: Player
    is_new: bool
    # An earlier row is the same person.
    is_repeat: bool
    # All of the player's details, if the row adds to them.
    details: dict[str, str]

    @property
    def is_namesake(self) -> bool:
        return self.is_new and name_key(self.player.name) != name_key(self.entrant.name)


def check_in(
    *, game: Game, names: list[str], teams: Mapping[str, str] | None = None, by: str = ""
) -> tuple[list[Player], list[str]]:
    """For bare names, with `teams` by those names. Returns the new players, and the other names."""
    entrants = [Entrant(name, (teams or {}).get(name, ""), callsign=name) for name in names]
    arrivals = check_in_list(game=game, entrants=entrants, by=by)
    return [one.player for one in arrivals if one.is_new], [
        one.entrant.name for one in arrivals if not one.is_new
    ]


def check_in_list(*, game: Game, entrants: Sequence[Entrant], by: str = "") -> list[Arrival]:
    """Add the people who are new, or none if one is refused. A team that the game lacks is made.

    Those who are there already get the details that they lack. Nothing that they have is changed.
    """
    # The slow part comes before the lock, which a running game is waiting for.
    guests = _GuestList(game, entrants)
    for player in guests.candidates:
        player.issue_token()
    job = Job(title=_("Check-in"), advice=_("Give the list again to add the rest."))
    with long_work(game.pk, job, by=by) as work:
        lock, arrivals = work.lock, guests.arrivals()
        added = [one for one in arrivals if one.is_new]
        founded = unsaved_teams([one.player for one in added])
        bulk.insert_all(founded)
        number = lock.game.last_event_number + len(lock.events) + 1
        for team in founded:
            lock.emit("team.created", team, check_in=number)
        completed = [one for one in arrivals if one.details and not one.is_new]
        _save_details(completed)
        for one in completed:
            lock.emit("player.details_changed", one.player, player=one.player)
        for some in work.chunks(added, PLAYERS_AT_ONCE):
            players = [one.player for one in some]
            open_accounts(lock, players)
            bulk.insert_all(players)
            _save_details([one for one in some if one.details])
            for player in players:
                lock.emit("player.created", player, player=player, check_in=number)
    return arrivals


def _save_details(arrivals: Sequence[Arrival]) -> None:
    if arrivals:
        ids, values = [one.player.pk for one in arrivals], [one.details for one in arrivals]
        bulk.replace_all(PlayerDetails, {"player_id": ids, "values": values})


def preview_check_in(*, game: Game, entrants: Sequence[Entrant]) -> list[Arrival]:
    """What `check_in_list` would return now. Nothing is saved."""
    return _GuestList(game, entrants).arrivals()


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


class _GuestList:
    """A list whose names and details have been checked."""

    def __init__(self, game: Game, entrants: Sequence[Entrant]) -> None:
        self.game, self.entrants = game, entrants
        self.people, self.places = people_among(entrants)
        # A team's name has the same limits as a player's.
        field = Player._meta.get_field("name")
        teams = {one.team for one in self.people if one.team}
        for name, details in [
            *((one.name, one.details) for one in self.people),
            *((team, {}) for team in teams),
        ]:
            try:
                field.clean(name, None)
                changed_details({}, details)
            except ValidationError as error:
                raise ValidationError(f"“{name[:40]}”: {error.messages[0]}") from error
        self.candidates = [Player(game=game) for _person in self.people]

    def arrivals(self) -> list[Arrival]:
        """One for each row."""
        present = list(self.game.players.select_related("details", "team"))
        pairs = pair_up(self.people, [_as_entrant(player) for player in present])
        new = {at: person for at, person in enumerate(self.people) if at not in pairs}
        names = free_names((person.name for person in new.values()), (player.name for player in present))
        sides = [person.team for person in new.values() if person.team]
        teams = teams_named(self.game, sides) if sides else {}
        for (at, person), name in zip(new.items(), names, strict=True):
            self.candidates[at].name, self.candidates[at].team = name, teams.get(person.team)
        arrivals, seen = [], set()
        for entrant, at in zip(self.entrants, self.places, strict=True):
            player, person = self.candidates[at] if at in new else present[pairs[at]], self.people[at]
            if at in seen:
                arrivals.append(Arrival(entrant, player, is_new=False, is_repeat=True, details={}))
                continue
            seen.add(at)
            had = {} if at in new else details_of(player)
            details = changed_details(
                had, {key: text for key, text in person.details.items() if not had.get(key)}
            )
            arrivals.append(Arrival(person, player, at in new, False, {} if details == had else details))
        return arrivals


def _as_entrant(player: Player) -> Entrant:
    details, team = details_of(player), player.team.name if player.team else ""
    return Entrant(player.name, team, real_name=details.get(REAL_NAME, ""), phone=details.get(PHONE, ""))


def _change_details(player: Player, changes: Mapping[str, str | None]) -> bool:
    if not changes:
        return False
    row = PlayerDetails.objects.filter(player=player).first()
    had = row.values if row else {}
    if (details := changed_details(had, changes)) == had:
        return False
    if details:
        PlayerDetails(player_id=player.pk, values=details).save()
    elif row:
        row.delete()
    return True


def rename_player(*, player: Player, name: str, by: str = "") -> Player:
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        if assign(lock, player, {"name": name}):
            player.save()
            lock.emit("player.renamed", player, player=player, recipients=Recipients.with_team(player))
    return player


def update_player(*, player: Player, by: str = "", **values: Any) -> Player:
    """Any of their settings, all or nothing. Details that are not named stay."""
    with locked(player.game_id, by=by) as lock:
        if "medic" in values:
            _mark_medic(lock, current(lock, player), values["medic"])
        if "leader" in values:
            _set_leader(lock, current(lock, player), values["leader"])
        if "name" in values:
            rename_player(player=player, name=values["name"])
        if "team" in values:
            change_team(player=player, team=values["team"])
        player = current(lock, player)
        if _change_details(player, values.get("details", {})):
            # Observers read the history, so it says neither which nor how.
            lock.emit("player.details_changed", player, player=player)
        return player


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
