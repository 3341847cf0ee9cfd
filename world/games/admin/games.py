from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import ManyToManyField, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from world.access.roles import GAME_MASTERS_GROUP
from world.admin.base import ActionAdmin, InGameAdmin, ReadOnlyAdmin, actor
from world.admin.forms import LocalTimeField, event_times
from world.admin.media import module
from world.engine.dates import Move, dated_rows, times_of, wall_clock
from world.engine.refusals import Refusal
from world.games.actions import base_maps, games
from world.games.actions.postponing import postpone_game
from world.games.admin.field_picture import CORNERS, FieldPictureForm
from world.models import ApiToken, Game
from world.models.games import machine_time_zone, time_zone_names
from world.sessions.current_game import SESSION_KEY, games_of
from world.sessions.game_links import PARAMETER, with_game
from world.sessions.known_roles import role_label

EVENT = ("time_zone", "starts_at", "ends_at", "end_automatically", "emergency_phone")
NO_SIGNAL = ("offline_pickups", "tracker_apps", "late_minutes")
SEEING = ("players_see_scoreboard", "teammates_on_map")
MONEY = ("currency_name", "starting_money", "handovers")
DEATH = ("hit_button", "lives", "return_seconds", "loot_items", "loot_money_percent")
RULES = (
    "hold_seconds",
    "pickup_radius_meters",
    "detection_radius_meters",
    "inventory_slots",
    "attack_cooldown_seconds",
    "markers",
    "marker_range_meters",
    "rank_by",
    "practice",
)
MONEY_HELP = _(
    "Name a currency, and quests and NPCs can pay it. If you change the starting money later, "
    "every player gets the difference, or gives it back as far as they still have it."
)


class GameForm(FieldPictureForm):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        initial=machine_time_zone,
        choices=lambda: [(name, name) for name in time_zone_names()],
        help_text=Game._meta.get_field("time_zone").help_text,
    )
    starts_at = LocalTimeField(label=_("Event start"), required=False)
    move_times = forms.BooleanField(
        label=_("Move every planned time with the start"),
        required=False,
        initial=True,
        help_text=_(
            "Phases, quests, messages, emissions and artifacts move by as much. "
            "So does the event's end, unless you change it here."
        ),
    )
    ends_at = LocalTimeField(label=_("Event end"), required=False)

    @property
    def media(self) -> forms.Media:
        is_offered = "move_times" in (self._meta.fields or ())
        return super().media + (module("games/move-times.js") if is_offered else forms.Media())

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["slug"].disabled = True
        if start := self.instance.starts_at:
            saved = {"data-start": f"{start.astimezone(self.instance.zone):%Y-%m-%dT%H:%M}"}
            self.fields["move_times"].widget.attrs |= saved | {"data-zone": self.instance.time_zone}

    @property
    def postpones(self) -> bool:
        start, former = self.cleaned_data.get("starts_at"), self.initial.get("starts_at")
        return bool(self.cleaned_data.get("move_times") and start and former and start != former)

    def clean(self) -> dict[str, Any]:
        data, game = self.cleaned_data, self.instance
        if self.postpones and data.get("ends_at") and game.ends_at and "time_zone" in data:
            zone = ZoneInfo(data["time_zone"])
            untouched = wall_clock(game.ends_at, game.zone) - wall_clock(data["ends_at"], zone)
            if timedelta() <= untouched < timedelta(minutes=1):
                data["ends_at"] = Move.of(game, data["starts_at"], zone).times(times_of(game))["ends_at"]
        return super().clean()

    def full_clean(self) -> None:
        """The times on this form are in the zone on this form."""
        with timezone.override(self.initial.get("time_zone") or None):
            self.catch_up()
        zone = self.data.get("time_zone")
        with timezone.override(zone if zone in time_zone_names() else timezone.get_current_timezone()):
            super().full_clean()


def _has_plans(game: Game) -> bool:
    return bool(game.starts_at and (game.ends_at or any(rows.exists() for rows in dated_rows(game))))


@admin.register(Game)
class GameAdmin(ActionAdmin[Game]):
    form = GameForm
    change_list_template = "admin/game_change_list.html"
    list_display = ("name", "slug", "time_zone", "practice")
    ordering = ("name",)
    readonly_fields = ("base_map_link",)
    formfield_overrides = {ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return games_of(request.user).order_by("name")

    def get_prepopulated_fields(self, request: HttpRequest, obj: Game | None = None) -> Any:
        return {} if obj else {"slug": ("name",)}

    def get_fieldsets(self, request: Any, obj: Game | None = None) -> Any:
        picture = ("base_map_link", "map_picture", "map", CORNERS[:2], CORNERS[:1:-1])
        can_fit = obj and self.has_change_permission(request, obj)
        seeing = SEEING if obj and obj.teams.exists() else SEEING[:1]
        event = (*EVENT[:2], "move_times", *EVENT[2:]) if can_fit and obj and _has_plans(obj) else EVENT
        sections = [
            (None, {"fields": ("name", "slug", *event)}),
            (_("Rules"), {"fields": RULES}),
            (
                _("With no signal"),
                {
                    "fields": NO_SIGNAL,
                    "classes": () if obj and (obj.offline_pickups or obj.tracker_apps) else ("collapse",),
                },
            ),
            (_("What players see of each other"), {"fields": seeing, "classes": ("collapse",)}),
            (_("Money and trade"), {"fields": MONEY, "classes": ("collapse",), "description": MONEY_HELP}),
            (_("Death and return"), {"fields": DEATH, "classes": ("collapse",)}),
            (_("Map"), {"fields": ("show_tiles", *(picture if can_fit else ()))}),
        ]
        if request.user.is_superuser:
            sections.append((_("Who runs it"), {"fields": ("masters",)}))
        return sections

    @admin.display(description=_("Base map"))
    def base_map_link(self, game: Game) -> str:
        label = game.base_map.get("name") or _("Upload MBTiles or a KMZ, for play with no signal")
        return format_html(
            '<a href="{}?{}={}">{}</a>', reverse("admin:base-map"), PARAMETER, game.slug, label
        )

    def change_view(self, request: Any, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """Opening a game switches to it."""
        opened = next((game for game in getattr(request, "games", ()) if str(game.pk) == object_id), None)
        if request.method == "GET" and opened and opened != request.game:
            return HttpResponseRedirect(
                with_game(request, f"{request.path}?{request.GET.urlencode()}", opened.slug)
            )
        return super().change_view(request, object_id, *args, **kwargs)

    def render_change_form(self, request: Any, context: Any, *args: Any, **kwargs: Any) -> Any:
        # Shown in its own zone, which need not be that of the game being worked on.
        with timezone.override(kwargs["obj"].zone if kwargs.get("obj") else None):
            response: Any = super().render_change_form(request, context, *args, **kwargs)
            return response.render()

    def write(self, request: Any, form: GameForm, change: bool) -> Game:
        settings = form.values("name", "show_tiles", *EVENT, *RULES, *NO_SIGNAL, *SEEING, *MONEY, *DEATH)
        if change:
            # The form was read before the lock is taken, so what it left alone is left out.
            settings = {name: value for name, value in settings.items() if value != form.initial.get(name)}
            if "map_picture" in form.changed_data:
                settings |= form.values("map_picture")
            if {*CORNERS} & {*form.changed_data}:
                settings["map_corners"] = form.instance.map_corners
            if form.postpones:
                return self._postpone(request, form.instance, settings | form.values("ends_at"))
            return games.update_game(game=form.instance, by=actor(request), **settings)
        game = games.create_game(slug=form.instance.slug, by=actor(request), **settings)
        request.session[SESSION_KEY] = game.pk
        return game

    def _postpone(self, request: HttpRequest, game: Game, settings: dict[str, Any]) -> Game:
        try:
            game = postpone_game(game=game, by=actor(request), **settings)
        except Refusal as refusal:
            raise forms.ValidationError({"move_times": str(refusal)}) from refusal
        self.message_user(request, f"{_('Every planned time has moved with the start.')} {event_times(game)}")
        return game

    def save_related(self, request: Any, form: GameForm, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change and not request.user.is_superuser:
            form.instance.masters.add(request.user)
        # Being named here is all that an account needs.
        named = User.objects.filter(pk__in=form.cleaned_data.get("masters", ()))
        named.update(is_staff=True)
        Group.objects.get_or_create(name=GAME_MASTERS_GROUP)[0].user_set.add(*named)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every row of a game, and refuse because history cannot be deleted alone."""
        lines = [_("%(game)s, with its spawns, players and history") % {"game": game} for game in objs]
        return lines, {}, set(), []

    def remove(self, request: HttpRequest, row: Game) -> None:
        games.delete_game(game=row)
        transaction.on_commit(base_maps.discard_unused_maps)


@admin.register(ApiToken)
class ApiTokenAdmin(ReadOnlyAdmin[ApiToken]):
    """Tokens are made with `createtoken`; deleting one here revokes it."""

    list_display = ("__str__", "role_name", "created_at")
    fields = readonly_fields = ("role_name", "created_at")

    @admin.display(description=_("role"))
    def role_name(self, token: ApiToken) -> str:
        return role_label(token)

    def has_delete_permission(self, request: HttpRequest, obj: ApiToken | None = None) -> bool:
        return InGameAdmin.has_delete_permission(self, request, obj)

    def remove(self, request: HttpRequest, row: ApiToken) -> None:
        games.revoke_api_token(token=row, by=actor(request))
