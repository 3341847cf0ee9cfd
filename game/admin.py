"""Extends pages with what only `game` can know: what all the systems supply, and how pushes fare."""

from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path

from game.push import refusals
from game.rehearsal.flag import impossibility
from world.access.roles import RUN, needs
from world.api.auth import role_of
from world.models import Player
from world.players.admin import PlayerAdmin
from world.quests.admin.quests import QuestAdmin
from world.quests.models import Quest
from world.sessions.current_game import games_of

admin.site.unregister([Player, Quest])


@admin.register(Quest)
class CheckedQuestAdmin(QuestAdmin):
    change_form_template = "rehearsal/quest_form.html"

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        # A POST holds the game's lock, and pickups must not wait for this.
        if request.method == "GET" and kwargs.get("obj"):
            context["impossible"] = impossibility(kwargs["obj"])
        return super().render_change_form(request, context, *args, **kwargs)


@admin.register(Player)
class PushedPlayerAdmin(PlayerAdmin):
    def get_urls(self) -> list[Any]:
        # The game is in the path, since `?_game=` would switch it in the GM's other tabs.
        view = self.admin_site.admin_view(self.push_warning)
        return [path("push-warning/<slug:slug>.json", view, name="push-warning"), *super().get_urls()]

    @needs(RUN)
    def push_warning(self, request: HttpRequest, slug: str) -> HttpResponse:
        """For the console. Empty while all is well."""
        game = games_of(request.user).filter(slug=slug).first()
        if game is None or not (role_of(request.user) or self.has_view_permission(request)):
            raise Http404
        return JsonResponse(
            {"warning": refusals.warning_of_players(game), "crewWarning": refusals.warning_of_crew(game)}
        )

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if player := kwargs.get("obj"):
            context["push_refusals"] = refusals.of_player(player)
        return super().render_change_form(request, context, *args, **kwargs)
