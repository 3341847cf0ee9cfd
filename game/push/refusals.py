"""Keeps why pushes do not arrive, for the GM to read."""

import json
import re
from datetime import timedelta
from urllib.parse import unquote, urlsplit

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from game.push.models import (
    ENDED,
    REASON_LENGTH,
    GmSubscription,
    Refusal,
    Subscription,
    describe_failure,
    server_advice,
    service_of,
)
from world.access.roles import RUN
from world.api.auth import may_still
from world.models import Game, Player

WARNED_OF_FOR = timedelta(hours=1)
_MARKUP = re.compile(r"<[^<>]*>")
_ADDRESS_OR_TOKEN = re.compile(r"https?:\S+|[\w%+/=:-]{32,}")


def reason_in(answer: str, endpoint: str) -> str:
    """One short line. A service may quote the endpoint or our token, which are secrets."""
    try:
        fields = json.loads(answer)
    except (ValueError, RecursionError):
        fields = None
    if isinstance(fields, dict):
        said = (fields.get(name) for name in ("reason", "message", "error"))
        answer = next((text for text in said if isinstance(text, str)), answer)
    text = _ADDRESS_OR_TOKEN.sub("…", _MARKUP.sub(" ", answer))
    address = urlsplit(endpoint)
    for part in re.findall(r"[^/&=]{8,}", f"{address.path}/{address.query}"):
        text = text.replace(part, "…").replace(unquote(part), "…")
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    return Truncator(" ".join(words)).chars(REASON_LENGTH)[:REASON_LENGTH]


def note(subscription: Subscription | GmSubscription, status: int | None, reason: str) -> None:
    if isinstance(subscription, GmSubscription):
        row = GmSubscription.objects.filter(pk=subscription.pk)
        row.update(failed_at=timezone.now(), status=status, reason=reason)
        return
    with transaction.atomic():
        # The player may have been deleted while the service was answering.
        if Player.objects.filter(pk=subscription.player_id).exists():
            Refusal.objects.update_or_create(
                player_id=subscription.player_id,
                service=service_of(subscription),
                defaults={"at": timezone.now(), "status": status, "reason": reason},
            )


def forget(accepted: list[Subscription | GmSubscription]) -> None:
    if failed := [one.pk for one in accepted if isinstance(one, GmSubscription) and one.failed_at]:
        GmSubscription.objects.filter(pk__in=failed).update(failed_at=None, status=None, reason="")
    mended = {(one.player_id, service_of(one)) for one in accepted if isinstance(one, Subscription)}
    known = Refusal.objects.filter(player__in={player_id for player_id, _service in mended})
    if over := [one.pk for one in known if (one.player_id, one.service) in mended]:
        Refusal.objects.filter(pk__in=over).delete()


def of_player(player: Player) -> QuerySet[Refusal]:
    return Refusal.objects.filter(player=player).order_by("-at")


def warning_of_players(game: Game) -> str:
    """A subscription that a phone has ended is nothing for a GM to mend."""
    recent = Refusal.objects.filter(player__game=game, at__gte=timezone.now() - WARNED_OF_FOR)
    recent = recent.exclude(status__in=ENDED)
    latest = recent.select_related("player").order_by("-at").first()
    if latest is None:
        return ""
    count = recent.values("player").distinct().count()
    who = ngettext(
        "Notifications do not reach %(name)s.",
        "Notifications do not reach %(count)d players, among them %(name)s.",
        count,
    ) % {"count": count, "name": latest.player.name}
    return f"{who} {latest} {latest.advice}"


def warning_of_crew(game: Game) -> str:
    recent = GmSubscription.objects.filter(game=game, failed_at__gte=timezone.now() - WARNED_OF_FOR)
    failing = [one for one in recent.order_by("-failed_at") if may_still(one.credential, game, RUN)]
    if not failing:
        return ""
    latest = failing[0]
    # A subscription from before names were kept gets one when its console is next opened.
    names = ", ".join(sorted({one.name or _("a game master") for one in failing}))
    who = _("Alerts do not reach the device of: %(names)s.") % {"names": names}
    advice = server_advice(latest.status, latest.reason) or _("Open the console on that device.")
    return f"{who} {describe_failure(service_of(latest), latest.status, latest.reason)} {advice}"
