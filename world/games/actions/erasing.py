from django.utils.translation import gettext as _

from world.actions.clearing import clear
from world.engine import idempotency
from world.engine.batches import long_work
from world.models import Game, Job
from world.models.purposes import erased_models, rows_in_game
from world.tracking import positions


def erase_positions(*, game: Game, by: str = "") -> None:
    """Last known positions, personal details, and the attempts, jumps and kept answers that tell of them.

    Only rows: `game.backups.erasing` sees to the database's files and the backups.
    """
    with long_work(game.pk, Job(kind=Job.Kind.ERASING), by=by) as work:
        game.jobs.filter(kind=Job.Kind.ERASING, interrupted=True).delete()
        positions.forget(game.players.values_list("pk", flat=True))
        for model in erased_models():
            clear(work, rows_in_game(model, game.pk))
        for part in work.parts(idempotency.telling_of(game.pk), _("Deleting")):
            part.update(**idempotency.ERASED)
        work.lock.emit("game.positions_erased", game)
