from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from world.admin.base import actor
from world.changes.actions.undoing import undo_change
from world.changes.queries.titles import title_of
from world.engine.refusals import Refusal
from world.models import Game
from world.models.changes import MOST_CHANGES
from world.surfaces.views import show


def recent_changes(request: HttpRequest, game: Game) -> HttpResponse:
    changes = [(change, title_of(change)) for change in game.changes.all()]
    return show(request, "changes/changes.html", _("Recent changes"), changes=changes, most=MOST_CHANGES)


def undo(request: HttpRequest, game: Game, change_id: int) -> HttpResponse:
    change = get_object_or_404(game.changes, pk=change_id)
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    try:
        undo_change(change=change, by=actor(request))
    except Refusal as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, _("Undone: %(change)s") % {"change": title_of(change)})
    back = request.POST.get("next", "")
    is_ours = back.startswith("/admin/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else reverse("admin:changes"))
