"""The crew's page of invitations, and their posters."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from world.access.links import is_local_link, link_with_qr
from world.access.roles import RUN, needs
from world.admin.base import actor
from world.invitations import actions
from world.invitations.models import Invitation, JoinRequest, waiting_in
from world.models import Game
from world.surfaces.views import show


class InvitationForm(forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ("team", "needs_approval", "max_uses")

    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(data)
        team: Any = self.fields["team"]
        team.queryset, team.empty_label = game.teams.all(), _("No team")
        if not team.queryset:
            del self.fields["team"]


@needs(RUN)
def invitations_page(request: HttpRequest, game: Game) -> HttpResponse:
    form = InvitationForm(game, request.POST if "invite" in request.POST else None)
    standing = Invitation.objects.filter(game=game, withdrawn=False).select_related("team")
    if form.is_valid():
        actions.invite(game=game, by=actor(request), **form.cleaned_data)
    if request.method == "POST" and not form.errors:
        for invitation in _named(request, "withdraw", standing):
            actions.withdraw(invitation=invitation, by=actor(request))
        _answer(request, game, "approve", _("Let in: %(names)s"))
        _answer(request, game, "decline", _("Turned away: %(names)s"))
        return redirect("admin:invitations")
    waiting = list(waiting_in(game).select_related("invitation__team"))
    return show(
        request,
        "invitations/invitations.html",
        _("Invitations"),
        form=form,
        invitations=[(one, link_with_qr(request, one.path)) for one in standing],
        waiting=waiting,
        all_waiting=",".join(str(one.pk) for one in waiting[:1000]),
    )


def _named(request: HttpRequest, button: str, rows: Any) -> list[Any]:
    """A button names the rows that the marshal saw, so none who came since is among them."""
    with suppress(ValidationError):
        return list(rows.filter(pk__in=request.POST.get(button, "").split(",")))
    return []


def _answer(request: HttpRequest, game: Game, button: str, done: str) -> None:
    approve = button == "approve"
    answered = [
        actions.answer(asked=one, approve=approve, by=actor(request))
        for one in _named(request, button, JoinRequest.objects.filter(game=game))
    ]
    if names := [one.name for one in answered if bool(one.player_id) == approve]:
        messages.success(request, done % {"names": ", ".join(names)})
    if names := [one.name for one in answered if bool(one.player_id) != approve]:
        other = _("Someone else has decided otherwise already: %(names)s")
        messages.warning(request, other % {"names": ", ".join(names)})


@needs(RUN)
def poster(request: HttpRequest, game: Game, invitation_id: UUID) -> HttpResponse:
    invitation = get_object_or_404(Invitation, game=game, pk=invitation_id)
    if (link := link_with_qr(request, invitation.path)) is None:
        raise Http404
    context = {"invitation": invitation, "link": link, "is_local_link": is_local_link(request)}
    return render(request, "invitations/poster.html", context)
