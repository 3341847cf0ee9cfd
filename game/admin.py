"""Extends the quest's page with what only `game` can know: what all the systems supply."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from game.rehearsal.flag import impossibility
from world.admin.quests import QuestAdmin
from world.models import Quest

admin.site.unregister(Quest)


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
