from collections.abc import Iterator

from django.db.models import Q, QuerySet

from alerts.api import position_of, with_positions
from alerts.models import Alert
from alerts.snapshot import CallPanel
from alerts.views import TITLE, calls_csv, calls_of, calls_page
from world.surfaces.console import Console, Layer, Row, milliseconds, row
from world.surfaces.pages import Link, Page, Pages
from world.surfaces.pda import Pda

MOST_UPDATES = 20


def unclosed(alerts: QuerySet[Alert]) -> Iterator[Row]:
    """A withdrawn call stays until a GM has acknowledged that."""
    for alert in with_positions(alerts.filter(~Q(state=Alert.State.CLOSED) | Q(is_unseen=True))):
        position, updates = position_of(alert), list(alert.updates.all())
        # The first words say what happened, and the last how it stands.
        shown = updates[:1] + updates[1:][-MOST_UPDATES:]
        yield row(
            alert,
            place=position and [position.latitude, position.longitude],
            accuracy=position and position.accuracy,
            positionAt=milliseconds(position.at if position else None),
            isCall=alert.kind == Alert.Kind.SOS,
            playerId=str(alert.player_id),
            text=alert.text,
            updates=[{"text": one.text, "at": milliseconds(one.at)} for one in shown],
            updateCount=len(updates),
            unseen=alert.is_unseen,
            needsAttention=alert.needs_attention,
            raisedAt=milliseconds(alert.raised_at),
            takenBy=alert.taken_by,
            over=alert.is_over,
        )


CONSOLE = Console(
    layers=(Layer("alert", Alert, unclosed),),
    scripts=("alerts/console.js",),
    styles=("alerts/console.css",),
    on_every_page=True,
)
PDA = Pda(
    scripts=("alerts/pda.js",),
    styles=("alerts/pda.css",),
    panel=CallPanel,
)

PAGES = Pages(
    admin=(Page("calls/", calls_page, "calls"), Page("calls.csv", calls_csv, "calls-csv")),
    reports=(Link(TITLE, "admin:calls", applies=lambda game: calls_of(game).exists()),),
)
