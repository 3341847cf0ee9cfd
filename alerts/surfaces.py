from collections.abc import Iterator

from django.db.models import QuerySet

from alerts.api import position_of, with_positions
from alerts.models import Alert
from world.surfaces.console import Console, Layer, Row, milliseconds, row
from world.surfaces.pda import Pda


def unclosed(alerts: QuerySet[Alert]) -> Iterator[Row]:
    for alert in with_positions(alerts.exclude(state=Alert.State.CLOSED)):
        position = position_of(alert)
        yield row(
            alert,
            place=position and [position.latitude, position.longitude],
            accuracy=position and position.accuracy,
            positionAt=milliseconds(position.at if position else None),
            isCall=alert.kind == Alert.Kind.SOS,
            playerId=str(alert.player_id),
            text=alert.text,
            raisedAt=milliseconds(alert.raised_at),
            takenBy=alert.taken_by,
            over=alert.is_over,
        )


CONSOLE = Console(
    layers=(Layer("alert", Alert, unclosed),), scripts=("alerts/console.js",), styles=("alerts/console.css",)
)
PDA = Pda(scripts=("alerts/pda.js",), styles=("alerts/pda.css",))
