import math
from datetime import datetime

from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from world.admin.media import module
from world.models import Game

LIVE_LIST = module("world/live-list.js")


def countdown(game: Game, deadline: datetime) -> SafeString:
    """Such as “in 15 min”. It carries the seconds left, not the time, so that the GM's clock may be wrong."""
    seconds = max((deadline - game.timer_clock(timezone.now())).total_seconds(), 0)
    text = _("in %(minutes)d min") % {"minutes": math.ceil(seconds / 60)} if seconds else _("now")
    if game.over_since(timezone.now()):
        return format_html("{} ({})", text, _("game over"))
    if game.paused_at:
        return format_html("{} ({})", text, _("paused"))
    return format_html('<span data-seconds-left="{}">{}</span>', f"{seconds:.1f}", text)


def badge(state: str, label: object) -> SafeString:
    return format_html('<span class="badge badge-{}">{}</span>', state.lower(), label)
