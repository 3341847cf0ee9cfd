"""A game that is made or deleted in batches is hidden meanwhile, so that it comes and goes as a whole."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError
from django.utils import timezone

from world.actions.clearing import empty_game
from world.engine.batches import long_work
from world.models import Game, Job


def hide(game: Game) -> Job:
    """Until the job is deleted. If nobody keeps the job alive, the game is."""
    return Job.objects.create(game=game, kind=Job.Kind.HIDING, touched_at=timezone.now())


def discard(game_id: int) -> None:
    """The first batch shuts everyone out and frees the short name."""
    with suppress(Game.DoesNotExist), long_work(game_id, Job(kind=Job.Kind.HIDING)) as work:
        game = work.lock.game
        game.jobs.all().delete()
        game.api_tokens.all().delete()
        game.crew.all().delete()
        game.players.update(token_fingerprint="", code_fingerprint="")
        game.slug, game.ended_at, game.late_minutes = f"deleted-{uuid.uuid4().hex}", work.lock.now, 0
        game.save(update_fields=["slug", "ended_at", "late_minutes"])
        empty_game(work)
        game.delete()


@contextmanager
def discarding(game_id: int, *, only_on_failure: bool = False) -> Iterator[None]:
    try:
        yield
    except BaseException:
        # In an outage it stays hidden, until the server can delete it.
        with suppress(DatabaseError):
            discard(game_id)
        raise
    if not only_on_failure:
        discard(game_id)
