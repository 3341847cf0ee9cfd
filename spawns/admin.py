from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import path
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from spawns.actions import placing
from spawns.models import WITH_LIVE_NPC, NpcTemplate, Repair, SpawnPoint
from world.access.links import link_with_qr
from world.admin.audience import AUDIENCE, AudienceAdmin, AudienceTogetherForm
from world.admin.base import InGameAdmin, actor
from world.admin.countdowns import LIVE_LIST, badge, countdown
from world.admin.editing_together import UNCHANGED, edit_together
from world.admin.list_actions import list_action
from world.admin.places import PlaceForm
from world.admin.undoable import undoable
from world.admin.unused import without_unused
from world.games.admin.events import EventAdmin
from world.geo.geometry import Place
from world.models import Change, Game
from world.money.admin import unused_money_fields
from world.sessions.current_game import current_game

TIMING = ("respawn_seconds", "respawn_jitter_seconds")


@admin.register(NpcTemplate)
class NpcTemplateAdmin(InGameAdmin[NpcTemplate]):
    fields = ("name", "level", "hit_points", "damage_per_attack", "xp", "money", "loot")
    list_display = (*fields, "point_count")
    list_select_related = ("loot",)
    search_fields = ("name",)

    def get_fields(self, request: HttpRequest, obj: NpcTemplate | None = None) -> Any:
        unused = unused_money_fields(request)
        return [name for name in self.fields if name not in unused]

    def get_list_display(self, request: HttpRequest) -> Any:
        return [*self.get_fields(request), "point_count"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[NpcTemplate]:
        return super().get_queryset(request).annotate(point_total=Count("points")).order_by("name")

    @admin.display(description=_("NPC places"), ordering="point_total")
    def point_count(self, template: Any) -> int:
        return template.point_total

    def write(self, request: HttpRequest, form: Any, change: bool) -> NpcTemplate:
        return placing.save_template(template=form.instance, **form.values(*self.fields))

    def remove(self, request: HttpRequest, row: NpcTemplate) -> None:
        placing.delete_template(template=row)


class PointForm(PlaceForm):
    def stored_place(self) -> Place | None:
        return None if self.instance._state.adding else self.instance.place


class PointsForm(AudienceTogetherForm):
    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(game, data)
        templates = NpcTemplate.objects.filter(game=game).order_by("name")
        self.fields["template"] = forms.ModelChoiceField(
            templates, label=_("NPC"), required=False, empty_label=UNCHANGED
        )
        for name in TIMING:
            field: Any = SpawnPoint._meta.get_field(name)
            self.fields[name] = field.formfield(required=False, initial=None, validators=field.validators)
        self.add_audience()


@admin.register(SpawnPoint)
class SpawnPointAdmin(AudienceAdmin[SpawnPoint]):
    form = PointForm
    change_form_template = "spawns/spawn_point_change_form.html"
    change_list_template = "spawns/spawn_point_change_list.html"
    readonly_fields = ("status", "current_npc", "health", "kill_count", "next_spawn")
    list_display = ("title", *readonly_fields)
    list_filter = ("state", "enabled", "played_by_actor", ("template", admin.RelatedOnlyFieldListFilter))
    search_fields = ("name", "template__name")
    ordering = ("-created_at",)
    row_actions = ("respawn_now", "kill", "disable", "enable", "reissue")
    actions = (*row_actions, "edit_selected")
    removed_together = 250

    @property
    def media(self) -> forms.Media:
        return super().media + LIVE_LIST

    def get_queryset(self, request: HttpRequest) -> QuerySet[SpawnPoint]:
        return (
            super()
            .get_queryset(request)
            .select_related("template")
            .prefetch_related("game", WITH_LIVE_NPC, *SpawnPoint.WITH_TIMETABLE)
        )

    def get_fieldsets(self, request: Any, obj: SpawnPoint | None = None) -> Any:
        now = [(_("Now"), {"fields": (self.readonly_fields,), "classes": ("facts",)})] if obj else []
        place = ("map", ("latitude", "longitude")) if not obj or self.has_change_permission(request) else ()
        in_use = obj and (obj.schedule_id or obj.team_ids or obj.phase_id)
        fieldsets = [
            *now,
            (None, {"fields": ("template", "name", *place, "played_by_actor")}),
            (_("Respawn"), {"fields": TIMING}),
            (
                _("More rules"),
                {"fields": ("schedule", *AUDIENCE), "classes": () if in_use else ("collapse",)},
            ),
        ]
        return without_unused(fieldsets, request.game)

    def get_urls(self) -> list[Any]:
        respawn_all = self.admin_site.admin_view(require_POST(self.respawn_all))
        return [path("respawn-all/", respawn_all, name="respawn-all-npcs"), *super().get_urls()]

    def offers(self, action: str, point: Any) -> bool:
        return {
            "respawn_now": point.enabled and not point.live,
            "kill": bool(point.live),
            "disable": point.enabled,
            "enable": not point.enabled,
            "reissue": point.played_by_actor,
        }[action]

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("obj") and self.has_change_permission(request):
            context["link"] = link_with_qr(request, kwargs["obj"].actor_path)
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description=_("NPC place"), ordering="template__name")
    def title(self, point: SpawnPoint) -> str:
        note = [point.name, gettext("actor") if point.played_by_actor else ""]
        return format_html(
            '{} <span class="quiet">{}</span>', point.template.name, ", ".join(filter(None, note))
        )

    @admin.display(description=_("state"), ordering="state")
    def status(self, point: SpawnPoint) -> str:
        if point.enabled and not point.is_in_play:
            return badge("dormant", _("Outside its phase"))
        return badge(point.state, point.get_state_display()) if point.enabled else badge("off", _("Disabled"))

    @admin.display(description=_("current NPC"))
    def current_npc(self, point: Any) -> str:
        return point.live[0].pk.hex[:8] if point.live else "-"

    @admin.display(description=_("hit points"))
    def health(self, point: Any) -> str:
        return f"{point.live[0].hit_points} / {point.live[0].max_hit_points}" if point.live else "-"

    @admin.display(description=_("next spawn"), ordering="next_spawn_at")
    def next_spawn(self, point: SpawnPoint) -> str:
        return countdown(point.game, point.next_life_at) if point.next_life_at else "-"

    def respawn_all(self, request: HttpRequest) -> HttpResponse:
        if self.has_change_permission(request):
            with undoable(request, Change.Kind.ACTION, _("Respawning every NPC")):
                count = placing.respawn_all(game=current_game(request), by=actor(request))
                self.message_user(request, _("New NPCs spawned: %(count)d.") % {"count": count})
        else:
            self.message_user(request, _("You may not change NPC places."), messages.ERROR)
        return HttpResponseRedirect("../")

    @list_action(_("Respawn now"))
    def respawn_now(self, request: HttpRequest, chosen: QuerySet[SpawnPoint]) -> None:
        results = self.each_row(request, chosen, lambda point: placing.respawn_now(point=point))
        self.report(request, results, _("Spawned: %d."), _("Skipped, being occupied or disabled: %d."))

    @list_action(_("Kill the NPC"))
    def kill(self, request: HttpRequest, chosen: QuerySet[SpawnPoint]) -> None:
        results = self.each_row(request, chosen, lambda point: placing.kill(point=point))
        self.report(request, results, _("Killed, with no reward paid: %d."), _("Had no NPC: %d."))

    @list_action(_("Disable"))
    def disable(self, request: HttpRequest, chosen: QuerySet[SpawnPoint]) -> None:
        results = self.each_row(
            request, chosen, lambda point: placing.set_enabled(point=point, enabled=False)
        )
        self.report(request, results, _("Disabled: %d."), _("Disabled already: %d."))

    @list_action(_("Enable"))
    def enable(self, request: HttpRequest, chosen: QuerySet[SpawnPoint]) -> None:
        results = self.each_row(request, chosen, lambda point: placing.set_enabled(point=point, enabled=True))
        self.report(request, results, _("Enabled: %d."), _("Enabled already: %d."))

    @list_action(_("Issue a new actor's link"), undoable=False)
    def reissue(self, request: HttpRequest, chosen: QuerySet[SpawnPoint]) -> None:
        results = self.each_row(request, chosen, lambda point: placing.reissue_actor_link(point=point))
        self.report(request, results, _("New links: %d."), _("Not played by an actor: %d."))

    @list_action(_("Edit together"))
    def edit_selected(self, request: HttpRequest, chosen: QuerySet[SpawnPoint]) -> HttpResponse | None:
        return edit_together(
            self, request, chosen, PointsForm, lambda one, new: placing.edit_point(point=one, **new)
        )

    def write(self, request: HttpRequest, form: Any, change: bool) -> SpawnPoint:
        values = form.values("template", "name", "played_by_actor", "schedule", *TIMING, *AUDIENCE)
        if change:
            return placing.edit_point(point=form.instance, place=form.place, **values)
        return placing.create_point(game=form.game, place=form.place, **values)

    def remove(self, request: HttpRequest, row: SpawnPoint) -> None:
        placing.delete_point(point=row)

    def remove_all(self, request: HttpRequest, rows: Sequence[SpawnPoint]) -> None:
        placing.delete_points(points=rows)


@admin.register(Repair)
class RepairAdmin(EventAdmin):
    list_display = ("time", "label", "finding")  # type: ignore[assignment]
    list_filter = ()  # type: ignore[assignment]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(kind__in=Repair.KINDS)

    @admin.display(description=_("what was found"))
    def finding(self, repair: Repair) -> str:
        if "what" in repair.data:
            return gettext(repair.data["what"])
        return gettext("Integrity check repaired %(count)d spawn record(s)") % repair.data
