from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from artifacts.actions import placing
from artifacts.admin.forms import MORE_RULES, PRESET_LABEL, PRESET_NAMES, SpawnForm
from artifacts.admin.together import ArtifactsForm
from artifacts.models import Artifact, ArtifactType, State, Timing
from artifacts.rules import ON_FIELD, preset_of
from world.admin.audience import AudienceAdmin
from world.admin.countdowns import LIVE_LIST, badge, countdown
from world.admin.editing_together import edit_together
from world.admin.list_actions import list_action
from world.admin.unused import without_unused
from world.items.admin import ItemAdmin

admin.site.register(ArtifactType, ItemAdmin)


@admin.register(Artifact)
class ArtifactAdmin(AudienceAdmin[Artifact]):
    form = SpawnForm
    change_list_template = "admin/importable_change_list.html"
    list_display = ("type_name", "status", "pickups_so_far", "next_respawn", "preset", "ends", "short_id")
    list_filter = ("state", "respawn_enabled", ("type", admin.RelatedOnlyFieldListFilter))
    list_select_related = ("type", "game")
    search_fields = ("name", "type__name")
    ordering = ("-created_at",)
    readonly_fields = ("status", "pickups_so_far", "last_pickup_at", "next_respawn")
    actions = ("respawn_now", "edit_selected")
    row_actions = ("respawn_now",)
    removed_together = 100

    @property
    def media(self) -> forms.Media:
        return super().media + LIVE_LIST

    def get_queryset(self, request: HttpRequest) -> QuerySet[Artifact]:
        return super().get_queryset(request).prefetch_related(*Artifact.WITH_TIMETABLE)

    def get_fieldsets(self, request: Any, obj: Artifact | None = None) -> Any:
        now = [(_("Now"), {"fields": (self.readonly_fields,), "classes": ("facts",)})] if obj else []
        respawn = ("respawn_enabled", "preset", "respawn_delay_minutes", "respawn_radius_meters")
        in_use = obj and (
            obj.max_respawns is not None
            or obj.schedule_id
            or obj.pool_id
            or obj.zones
            or obj.team_ids
            or obj.phase_id
        )
        if obj and not self.has_change_permission(request, obj):
            return [*now, (None, {"fields": ("type", "name", "starts_at", "expires_at")})]
        fieldsets = [
            *now,
            (None, {"fields": ("type", "name", "map", ("latitude", "longitude"))}),
            (_("Time"), {"fields": ("timing", "duration_hours", "starts_at", "expires_at")}),
            (_("Respawn"), {"fields": respawn, "classes": ("respawn",)}),
            (_("More rules"), {"fields": MORE_RULES, "classes": () if in_use else ("collapse",)}),
        ]
        return without_unused(fieldsets, request.game)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        return super().add_view(
            request, form_url, {"title": _("Spawn an artifact"), "save_label": _("Spawn Artifact")}
        )

    @admin.display(description=_("ID"))
    def short_id(self, artifact: Artifact) -> str:
        return artifact.pk.hex[:8]

    @admin.display(description=_("Type"), ordering="type__name")
    def type_name(self, artifact: Artifact) -> str:
        return format_html('{} <span class="quiet">{}</span>', artifact.type.name, artifact.name)

    @admin.display(description=_("Status"), ordering="state")
    def status(self, artifact: Artifact) -> str:
        return badge(artifact.state, artifact.get_state_display())

    @admin.display(description=_("Pickups"), ordering="pickup_count")
    def pickups_so_far(self, artifact: Artifact) -> str:
        if artifact.max_respawns is None or not artifact.respawn_enabled:
            return str(artifact.pickup_count)
        left = max(artifact.max_respawns + 1 - artifact.pickup_count, 0)
        return format_html('{} <span class="quiet">{}</span>', artifact.pickup_count, _("(%d left)") % left)

    @admin.display(description=_("Next Respawn"), ordering="timer_at")
    def next_respawn(self, artifact: Artifact) -> Any:
        if artifact.next_respawn_at:
            return countdown(artifact.game, artifact.next_respawn_at)
        in_play = artifact.state not in (State.EXTRACTED, State.EXPIRED)
        will_respawn = artifact.respawn_enabled and in_play and artifact.respawns_left != 0
        return _("After the next pickup") if will_respawn else _("No respawn")

    @admin.display(description=_("Preset"), ordering="respawn_delay_minutes")
    def preset(self, artifact: Artifact) -> Any:
        minutes, meters = artifact.respawn_delay_minutes, artifact.respawn_radius_meters
        key = preset_of(minutes, meters)
        name = PRESET_NAMES.get(key, key) if key else _("Custom")
        numbers = {"name": name, "delay_minutes": minutes, "radius_meters": meters}
        return PRESET_LABEL % numbers if artifact.respawn_enabled else ""

    @admin.display(description=_("End"), ordering="expires_at")
    def ends(self, artifact: Artifact) -> Any:
        if artifact.timing == Timing.EVENT or artifact.expires_at is None:
            return _("With the event")
        return date_format(timezone.localtime(artifact.expires_at), "D j M, H:i")

    @list_action(_("Respawn now"))
    def respawn_now(self, request: HttpRequest, chosen: QuerySet[Artifact]) -> None:
        results = self.each_row(
            request, chosen, lambda one: placing.respawn_now(artifact=one) if one.is_in_play else None
        )
        self.report(request, results, _("On the field now: %d."), _("On the field already: %d."))
        if left := results.count(None):
            self.message_user(request, _("Skipped, being outside their phase: %d.") % left, messages.WARNING)

    @list_action(_("Edit together"))
    def edit_selected(self, request: HttpRequest, chosen: QuerySet[Artifact]) -> HttpResponse | None:
        return edit_together(
            self, request, chosen, ArtifactsForm, lambda one, new: placing.edit_artifact(artifact=one, **new)
        )

    def offers(self, action: str, artifact: Artifact) -> bool:
        return artifact.state not in ON_FIELD and artifact.is_in_play

    def write(self, request: HttpRequest, form: Any, change: bool) -> Artifact:
        if change:
            return placing.edit_artifact(artifact=form.instance, **form.definition())
        return placing.spawn_artifact(game=form.game, **form.definition())

    def remove(self, request: HttpRequest, row: Artifact) -> None:
        placing.delete_artifact(artifact=row)

    def remove_all(self, request: HttpRequest, rows: Sequence[Artifact]) -> None:
        placing.delete_artifacts(artifacts=rows)
