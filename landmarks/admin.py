from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from landmarks import actions
from landmarks.models import Landmark
from world.admin.base import InGameAdmin
from world.admin.places import PlaceForm
from world.admin.unused import unused_fields
from world.geo.geometry import Place


class LandmarkForm(PlaceForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.game and "map" in self.fields:
            others = Landmark.objects.filter(game=self.game).exclude(pk=self.instance.pk)
            self.fields["map"].widget.config["neighbours"] += [one.place for one in others]

    def stored_place(self) -> Place | None:
        return None if self.instance._state.adding else self.instance.place


@admin.register(Landmark)
class LandmarkAdmin(InGameAdmin[Landmark]):
    form = LandmarkForm
    change_list_template = "admin/importable_change_list.html"
    list_display = ("name", "symbol")
    search_fields = ("name",)

    def get_fields(self, request: Any, obj: Landmark | None = None) -> Any:
        unused = unused_fields(request.game)
        fields = ("name", "symbol", "map", ("latitude", "longitude"), "team_ids")
        return [name for name in fields if name not in unused]

    def write(self, request: HttpRequest, form: Any, change: bool) -> Landmark:
        values = form.values("name", "symbol", "team_ids") | form.place._asdict()
        if change:
            return actions.update_landmark(landmark=form.instance, **values)
        return actions.create_landmark(game=form.game, **values)

    def remove(self, request: HttpRequest, row: Landmark) -> None:
        actions.delete_landmark(landmark=row)
