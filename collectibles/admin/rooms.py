from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from collectibles.actions import defining
from collectibles.admin.definitions import DefinitionAdmin, PlanWidget, plan_panel
from collectibles.models import Collectible, Room
from world.actions.areas import why_forbidden
from world.admin.countdowns import badge
from world.admin.list_actions import each_row, list_action
from world.admin.media import module
from world.admin.places import PlaceForm
from world.geo.geometry import Place
from world.models.areas import ground_of

PLAN_MEDIA = module("collectibles/admin-plan.js", "collectibles/plan.css", "collectibles/admin.css")


class RoomForm(PlaceForm):
    radius_field = "radius_meters"

    plan = forms.Field(
        label=_("Plan"),
        required=False,
        widget=PlanWidget,
        help_text=_("Click a free spot to place a collectible there, or click one to open it."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and "plan" in self.fields:
            spawns_url = reverse("admin:collectibles_collectible_changelist")
            self.fields["plan"].widget.panel = plan_panel(
                self.instance, room=self.instance.pk, spawnsUrl=spawns_url
            )

    def stored_place(self) -> Place | None:
        room = self.instance
        return None if room.latitude is None else Place(room.latitude, room.longitude)

    def needs_place(self) -> bool:
        return self.cleaned_data.get("entry") == Room.Entry.CIRCLE


@list_action(_("Reset room"))
def reset_rooms(page: admin.ModelAdmin[Any], request: HttpRequest, chosen: QuerySet[Any]) -> None:
    """For a list of rooms, or of the collectibles in them."""
    done = set()

    def reset(row: Any) -> None:
        if (key := row.room_id if isinstance(row, Collectible) else row.pk) not in done:
            done.add(key)
            defining.reset_room(room=row.room if isinstance(row, Collectible) else row)

    each_row(page, request, chosen, reset)
    page.message_user(request, _("Everything is back as its original item, within its hours."))


@admin.register(Room)
class RoomAdmin(DefinitionAdmin[Room]):
    form = RoomForm
    defined_fields = ("number", "name")
    list_display = ("title", "number", "way_in", "stock", "source")
    list_filter = ("entry", "source")
    search_fields = ("name", "=number")
    radio_fields = {"entry": admin.HORIZONTAL}
    actions = (reset_rooms, "detach")
    row_actions = ("reset_rooms", "detach")

    @property
    def media(self) -> forms.Media:
        return super().media + PLAN_MEDIA

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        lying = Count("collectibles", filter=Q(collectibles__available=True))
        return (
            super()
            .get_queryset(request)
            .annotate(total=Count("collectibles"), lying=lying)
            .order_by("number")
        )

    def get_fieldsets(self, request: HttpRequest, obj: Room | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ("number", "name", "entry")})]
        return [
            (None, {"fields": ("number", "name", *(["plan"] if obj else []), "picture")}),
            (_("Way in"), {"fields": ("entry", "code", "map", ("latitude", "longitude"), "radius_meters")}),
        ]

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.method == "GET" and (
            count := self.get_queryset(request).filter(entry=Room.Entry.OPEN).count()
        ):
            warning = _(
                "Rooms that any player can enter from anywhere: %d. Give them a door code or a circle."
            )
            self.message_user(request, warning % count, messages.WARNING)
        return super().changelist_view(request, *args, **kwargs)

    @admin.display(description=_("name"), ordering="name")
    def title(self, room: Room) -> str:
        return room.name or _("room %(room)s") % {"room": room.number}

    @admin.display(description=_("way in"), ordering="entry")
    def way_in(self, room: Room) -> str:
        return badge(room.entry, room.get_entry_display())

    @admin.display(description=_("lying there"))
    def stock(self, room: Any) -> str:
        return f"{room.lying} / {room.total}"

    def write(self, request: HttpRequest, form: Any, change: bool) -> Room:
        values = form.values("number", "name", "entry", "code", "radius_meters", "picture")
        # Shown rounded, so an untouched place would count as moved, and show everyone out.
        if form.place and (not change or {"latitude", "longitude"} & {*form.changed_data}):
            values |= form.place._asdict()
        room = defining.save_room(room=form.instance, **values)
        if form.place and (reason := why_forbidden(ground_of(room.game_id), form.place)):
            warning = _("Check the circle of “%(name)s”: players may not be able to reach it.")
            self.message_user(request, f"{warning % {'name': room}} {reason}", messages.WARNING)
        return room
