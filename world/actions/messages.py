from world.actions.editing import assign
from world.engine.lock import locked
from world.models import Game, Message, Player


def send_message(*, game: Game, text: str, player: Player | None = None, by: str = "") -> Message:
    with locked(game.pk, by=by) as lock:
        message = Message(game=lock.game, at=lock.now)
        assign(lock, message, {"text": text, "player": player})
        message.save()
        lock.emit("message.sent" if player else "broadcast.sent", message, player=player, notice=text)
    return message
