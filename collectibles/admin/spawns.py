from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from collectibles.actions import defining
from collectibles.admin.definitions import DefinitionAdmin, PlanWidget, plan_panel
from collectibles.admin.rooms import PLAN_MEDIA, reset_rooms
from collectibles.models import Collectible, CollectibleItem, Room
from world.admin.countdowns import LIVE_LIST, badge, countdown
from world.admin.forms import ActionForm
from world.admin.list_actions import list_action
from world.items.admin import ItemAdmin


@admin.register(CollectibleItem)
class CollectibleItemAdmin(ItemAdmin[CollectibleItem]):
    fields = ("name", "number", "rarity", "value", "picture")  # type: ignore[assignment]
    list_display = ("name", "number", "rarity", "value", "thumbnail")  # type: ignore[assignment]

    def get_readonly_fields(self, request: HttpRequest, obj: CollectibleItem | None = None) -> Any:
        return ("number",) if obj else ()


class CollectibleForm(ActionForm):
    together = (("x", "y"),)

    plan = forms.Field(label=_("Place"), required=False, widget=PlanWidget, help_text=_("Click the plan."))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "number" in self.fields:
            self.fields["number"].required = False
            self.fields["number"].help_text = _("Leave empty for the next free one.")
        chosen = str(self.instance.room_id or self.data.get("room") or self.initial.get("room"))
        room = Room.objects.filter(game=self.game, pk=chosen).first() if chosen.isdecimal() else None
        self.fields["plan"].widget.panel = (
            plan_panel(room, room=room.pk, editing=self.instance.pk) if room else _("Choose a room first.")
        )


@admin.register(Collectible)
class CollectibleAdmin(DefinitionAdmin[Collectible]):
    form = CollectibleForm
    defined_fields = (
        "room",
        "original_item",
        "x",
        "y",
        "number",
        "respawn",
        "variance",
        "start_hour",
        "end_hour",
    )
    readonly_fields = ("item", "availability", "respawns", "evolves")
    list_display = ("place", *readonly_fields, "from_file")
    list_filter = ("available", "source", ("room", admin.RelatedOnlyFieldListFilter))
    list_select_related = ("room", "item", "game")
    search_fields = ("item__name", "room__name", "=room__number")
    ordering = ("room__number", "number")
    actions = ("respawn_now", reset_rooms, "detach")
    row_actions = ("respawn_now", "detach")
    removed_together = 100

    def get_queryset(self, request: HttpRequest) -> QuerySet[Collectible]:
        return super().get_queryset(request).select_related(*self.list_select_related)

    @property
    def media(self) -> forms.Media:
        return super().media + PLAN_MEDIA + LIVE_LIST

    def get_fieldsets(self, request: HttpRequest, obj: Collectible | None = None) -> Any:
        now = [(_("Now"), {"fields": (self.readonly_fields,), "classes": ("facts",)})] if obj else []
        plan = ["plan"] if not obj or (not obj.source and self.has_change_permission(request, obj)) else []
        return [
            *now,
            (None, {"fields": ("room", "original_item", *plan, ("x", "y"), "number")}),
            (_("Respawn"), {"fields": (("respawn", "variance"), ("start_hour", "end_hour"))}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Collectible | None = None) -> Any:
        return (*super().get_readonly_fields(request, obj), *(["room"] if obj else []))

    def offers(self, action: str, spawn: Collectible) -> bool:
        return spawn.respawn_at is not None if action == "respawn_now" else super().offers(action, spawn)

    def response_post_save_add(self, request: HttpRequest, obj: Collectible) -> HttpResponseRedirect:
        return HttpResponseRedirect(reverse("admin:collectibles_room_change", args=[obj.room_id]))

    @admin.display(description=_("room and id"), ordering="room__number")
    def place(self, spawn: Collectible) -> str:
        return f"{spawn.room} #{spawn.number}"

    @admin.display(description=_("file"))
    def from_file(self, spawn: Collectible) -> str:
        return format_html('<span title="{}">✓</span>', spawn.source) if spawn.source else "-"

    @admin.display(description=_("availability"), ordering="available")
    def availability(self, spawn: Collectible) -> str:
        if spawn.available:
            return badge("hidden", _("Available"))
        if spawn.respawn_at:
            return badge("respawning", _("Taken"))
        return badge("scheduled", _("From %(hour)02d:00") % {"hour": spawn.start_hour})

    @admin.display(description=_("respawns"), ordering="respawn_at")
    def respawns(self, spawn: Collectible) -> str:
        return countdown(spawn.game, spawn.respawn_at) if spawn.respawn_at else "-"

    @admin.display(description=_("evolves"), ordering="evolve_at")
    def evolves(self, spawn: Collectible) -> str:
        return countdown(spawn.game, spawn.evolve_at) if spawn.evolve_at else "-"

    @list_action(_("Respawn now"))
    def respawn_now(self, request: HttpRequest, chosen: QuerySet[Collectible]) -> None:
        results = self.each_row(request, chosen, lambda spawn: defining.respawn_now(spawn=spawn))
        self.report(request, results, _("Back now, within their hours: %d."), _("Had not been taken: %d."))

    def write(self, request: HttpRequest, form: Any, change: bool) -> Collectible:
        if form.instance.source:
            return form.instance
        return defining.save_collectible(spawn=form.instance, **form.values(*self.defined_fields))
