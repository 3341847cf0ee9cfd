from django.core.exceptions import ValidationError

from world.actions.editing import assign, current
from world.engine.lock import Lock, locked
from world.engine.systems import declared
from world.models import Game, Player


def create_player(*, game: Game, name: str, by: str = "") -> Player:
    with locked(game.pk, by=by) as lock:
        player = Player(game=lock.game)
        assign(lock, player, {"name": name})
        player.issue_token()
        player.save(force_insert=True)
        lock.emit("player.created", player, player=player)
    return player


def check_in(*, game: Game, names: list[str], by: str = "") -> tuple[list[Player], list[str]]:
    """Add the names that are new, all or none. Returns those players, and the other names."""
    with locked(game.pk, by=by):
        taken = {name.casefold() for name in game.players.values_list("name", flat=True)}
        added, known = [], []
        for name in names:
            if name.casefold() in taken:
                known.append(name)
                continue
            taken.add(name.casefold())
            try:
                added.append(create_player(game=game, name=name))
            except ValidationError as error:
                raise ValidationError(f"“{name[:40]}”: {error.messages[0]}") from error
        return added, known


def rename_player(*, player: Player, name: str, by: str = "") -> Player:
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        if assign(lock, player, {"name": name}):
            player.save()
            lock.emit("player.renamed", player, player=player)
    return player


def revoke_access(*, player: Player, by: str = "") -> None:
    """End the player's link, sessions and sockets. Their progress stays."""
    with locked(player.game_id, by=by) as lock:
        Player.objects.filter(pk=player.pk).update(token_fingerprint="", code_fingerprint="")
        _free_what_is_held(lock, player)
        lock.emit("player.revoked", player, player=player)


def reissue_access(*, player: Player, by: str = "") -> Player:
    """A new link, which ends the old one with its sessions and sockets."""
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        player.issue_token()
        player.save()
        _free_what_is_held(lock, player)
        lock.emit("player.reissued", player, player=player)
    return player


def delete_player(*, player: Player, by: str = "") -> None:
    with locked(player.game_id, by=by) as lock:
        _free_what_is_held(lock, player)
        lock.emit("player.deleted", player, player=player)
        Player.objects.filter(pk=player.pk).delete()


def _free_what_is_held(lock: Lock, player: Player) -> None:
    for system in declared():
        system.access_ended(lock, player)
