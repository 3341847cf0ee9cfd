from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from world.admin import uses
from world.admin.base import InGameAdmin
from world.admin.forms import ActionForm
from world.models import Team
from world.sessions.current_game import current_game
from world.teams import actions
from world.teams.rules import free_color


class TeamForm(ActionForm):
    class Meta:
        widgets = {"color": forms.ColorInput}


@admin.register(Team)
class TeamAdmin(InGameAdmin[Team]):
    form = TeamForm
    fields = ("name", "color")
    list_display = ("name", "swatch", "members")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Team]:
        return super().get_queryset(request).annotate(size=Count("players")).order_by("name")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        color = free_color(current_game(request).teams.all())
        return {"color": color, **super().get_changeform_initial_data(request)}

    @admin.display(description=_("colour"))
    def swatch(self, team: Team) -> str:
        return format_html(
            '<svg width="36" height="16"><rect width="36" height="16" rx="3" fill="{}"/></svg>', team.color
        )

    @admin.display(description=_("players"), ordering="size")
    def members(self, team: Any) -> str:
        page = reverse("admin:world_player_changelist")
        return format_html('<a href="{}?team={}">{}</a>', page, team.pk, team.size)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list the tallies of points, and refuse because they have no page."""
        chosen = list(objs)
        if limited := [row for team in chosen for row in actions.limited_to(team)]:
            advice = _("These are meant for the team. Give them to other teams or delete them first.")
            self.message_user(request, advice, messages.WARNING)
            return [], {}, set(), uses.named(self.admin_site, limited)
        line = _("%(team)s, with its score. Its players stay, in no team, and keep their XP.")
        return [line % {"team": team} for team in chosen], {}, set(), []

    def write(self, request: HttpRequest, form: Any, change: bool) -> Team:
        values = form.values("name", "color")
        if change:
            return actions.update_team(team=form.instance, **values)
        return actions.create_team(game=form.game, **values)

    def remove(self, request: HttpRequest, row: Team) -> None:
        actions.delete_team(team=row)
