from collections.abc import Iterator

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from world.invitations.models import JoinRequest
from world.invitations.views.inviting import invitations_page, poster
from world.invitations.views.joining import invitation_page
from world.surfaces.console import Console, Layer, Row, row
from world.surfaces.pages import Link, Page, Pages


def _waiting(requests: QuerySet[JoinRequest]) -> Iterator[Row]:
    return map(row, requests.filter(state=JoinRequest.State.WAITING))


PAGES = Pages(
    admin=(
        Page("check-in/invitations/", invitations_page, "invitations"),
        Page("check-in/invitations/<uuid:invitation_id>/", poster, "invitation-poster"),
    ),
    public=(Page("invite/<str:token>/", invitation_page, "invitation"),),
    printouts=(Link(_("Invitations: players add themselves"), "admin:invitations"),),
)
CONSOLE = Console(
    layers=(Layer("join_request", JoinRequest, _waiting),),
    scripts=("invitations/console.js",),
    page_data=lambda game: {"invitations-url": f"{reverse('admin:invitations')}?_game={game.slug}"},
    unlisted_events=("join_request.made", "join_request.approved"),
)
