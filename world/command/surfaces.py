from collections.abc import Iterator

from django.db.models import QuerySet

from world.command import snapshot
from world.command.models import Pin, Reveal
from world.engine.panels import PlayerFields
from world.surfaces.console import Console, Layer, Row, milliseconds, row
from world.surfaces.pda import Pda


def _pins(pins: QuerySet[Pin]) -> Iterator[Row]:
    for pin in pins:
        ends = milliseconds(pin.timer_at)
        yield row(pin, caption=pin.text, author=pin.author, teamIds=[str(pin.team_id)], timerAt=ends)


def _reveals(reveals: QuerySet[Reveal]) -> Iterator[Row]:
    return (row(one, teamIds=one.to_team_ids, timerAt=milliseconds(one.timer_at)) for one in reveals)


CONSOLE = Console(
    layers=(Layer("pin", Pin, _pins), Layer("reveal", Reveal, _reveals)),
    scripts=("command/console.js",),
    unlisted_events=("pin.expired", "reveal.announced"),
)
PDA = Pda(
    scripts=("command/pda.js",),
    styles=("command/pda.css",),
    when=("hasCommand",),
    moving_subjects=lambda game: ["reveal"] if Reveal.objects.filter(game=game).exists() else [],
    player_fields=PlayerFields(snapshot.OwnFields, snapshot.own_fields),
)
