from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from world.access.links import is_local_link, link_with_qr, public_url
from world.access.roles import MARSHAL
from world.admin.base import InGameAdmin
from world.admin.confirming import ask_first
from world.admin.forms import ActionForm
from world.admin.list_actions import list_action
from world.crew import actions
from world.models import CrewMember
from world.sessions.known_roles import role_choices, role_label


class MemberForm(ActionForm):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=role_choices,
        initial=MARSHAL.name,
        help_text=_(
            "An owner may do everything. A marshal runs the day, but cannot change the set-up, end the game "
            "or manage the crew. An observer only looks at the console and the scoreboard."
        ),
    )


@admin.register(CrewMember)
class CrewAdmin(InGameAdmin[CrewMember]):
    form = MemberForm
    change_form_template = "crew/change_form.html"
    fields = ("name", "role")
    list_display = ("name", role_label, "may_join")
    ordering = ("name",)
    actions = ("print_cards", "reissue", "revoke")
    row_actions = actions

    @admin.display(description=_("link works"), boolean=True)
    def may_join(self, member: CrewMember) -> bool:
        return bool(member.token_fingerprint)

    @list_action(_("Print cards"))
    def print_cards(self, request: HttpRequest, chosen: QuerySet[CrewMember]) -> HttpResponse:
        members = [member for member in chosen.order_by("name") if member.join_path]
        context = {
            "cards": ((one, role_label(one), link_with_qr(request, one.join_path)) for one in members),
            "join_url": public_url(request, reverse("crew-join-by-code")),
            "is_local_link": is_local_link(request),
        }
        return TemplateResponse(request, "crew/cards.html", context)

    @list_action(_("Issue a new join link"), undoable=False)
    def reissue(self, request: HttpRequest, chosen: QuerySet[CrewMember]) -> HttpResponse | None:
        consequence = _("They are signed out, and their cards stop working: you must print new ones.")
        if question := ask_first(self, request, chosen, consequence):
            return question
        self.each_row(request, chosen, lambda member: actions.reissue_member(member=member))
        self.message_user(request, _("New links are ready. The old ones no longer work."))
        return None

    @list_action(_("Revoke access"), undoable=False)
    def revoke(self, request: HttpRequest, chosen: QuerySet[CrewMember]) -> HttpResponse | None:
        consequence = _("They are signed out, and cannot join until you issue a new link.")
        if question := ask_first(self, request, chosen, consequence):
            return question
        self.each_row(request, chosen, lambda member: actions.revoke_member(member=member))
        self.message_user(request, _("Access is revoked, and they are signed out."))
        return None

    def has_view_permission(self, request: HttpRequest, obj: CrewMember | None = None) -> bool:
        return self.has_change_permission(request, obj)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if member := kwargs.get("obj"):
            context["link"] = link_with_qr(request, member.join_path)
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: Any, obj: CrewMember, post_url_continue: str | None = None) -> Any:
        if "_addanother" not in request.POST:
            # On to the page with the join link.
            request.POST = request.POST.copy()
            request.POST["_continue"] = "1"
        return super().response_add(request, obj, post_url_continue)

    def write(self, request: HttpRequest, form: Any, change: bool) -> CrewMember:
        if change:
            return actions.edit_member(member=form.instance, **form.values("name", "role"))
        return actions.add_member(game=form.game, **form.values("name", "role"))

    def remove(self, request: HttpRequest, row: CrewMember) -> None:
        actions.remove_member(member=row)
