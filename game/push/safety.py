"""The pushes that must arrive: alarms for the crew, and for everyone the cease-fire and the all-clear.

No position leaves this module.
"""

import json
from datetime import datetime, timedelta

from django.db.models import Model, Q
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from game.push import notices
from game.push.models import GmSubscription, Subscription
from world.engine.systems import declared, event_label
from world.models import Event, Game
from world.sessions.game_links import PARAMETER

CEASE_FIRE, ALL_CLEAR = FOR_EVERYONE = ("game.cease_fire", "game.all_clear")
EVENTS = Q(kind__in=FOR_EVERYONE) | Q(data__has_key="alarm")
# For an event whose subject cannot say whether it still matters.
LIFETIME = timedelta(minutes=15)


def must_arrive(event: Event) -> bool:
    return event.kind in FOR_EVERYONE or bool(event.data.get("alarm"))


def still_matters(game: Game, event: Event, now: datetime) -> bool:
    if event.kind == CEASE_FIRE:
        return bool(game.emergency)
    if event.kind == ALL_CLEAR and game.emergency:
        return False
    model = _model_of(event)
    if model is None or not hasattr(model, "needs_attention"):
        return now - event.at <= LIFETIME
    return bool(getattr(model._default_manager.filter(pk=event.subject_id).first(), "needs_attention", False))


def tag(event: Event) -> str:
    if event.kind in FOR_EVERYONE:
        return f"cease-fire-{event.game_id}"
    return f"{event.subject}-{event.subject_id}"


def payload(game: Game, event: Event, to: Subscription | GmSubscription) -> str:
    with translation.override(to.language):
        title, body = _words(event)
    if isinstance(to, GmSubscription):
        # A GM may run several games.
        body, url = f"{body} · {game.name}", f"{reverse('admin:index')}?{PARAMETER}={game.slug}"
    else:
        url = notices.pda_url(to.player_id)
    fields = {"title": title, "body": notices.shortened(body), "tag": tag(event), "url": url, "urgent": True}
    return json.dumps(fields, ensure_ascii=False)


def _words(event: Event) -> tuple[str, str]:
    if event.kind == CEASE_FIRE:
        title = _("CEASE FIRE")
        return f"🛑 {title}", event.data["text"]
    if event.kind == ALL_CLEAR:
        return f"✅ {event_label(event.kind)}", _("The cease-fire is over.")
    return event_label(event.kind), event.label


def _model_of(event: Event) -> type[Model] | None:
    """The model of the system that has the event's subject, or else the one in its app with that name."""
    for system in declared():
        if system.subject == event.subject and event.subject_id:
            return system.model or system.app.models.get(event.subject)
    return None
