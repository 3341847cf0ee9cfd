from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from artifacts.actions import defining_pools
from artifacts.models import Artifact, ArtifactType, Pool
from artifacts.rules import ON_FIELD
from world.admin.base import InGameAdmin
from world.admin.forms import ActionForm
from world.admin.weights import WeightsField


class MembersField(forms.ModelMultipleChoiceField[Artifact]):
    def label_from_instance(self, artifact: Artifact) -> str:
        return f"{artifact} {artifact.pk.hex[:8]}"


class PoolForm(ActionForm):
    members = MembersField(
        Artifact.objects.select_related("type").order_by("created_at"),
        label=_("Places"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    types = WeightsField(
        label=_("Types, by weight"),
        help_text=_(
            "A type with 3 comes three times as often as one with 1. With none, each place keeps its own."
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["types"].widget.rows = list(ArtifactType.objects.filter(game=self.instance.game))
        self.initial["members"] = list(Artifact.objects.filter(pool_id=self.instance.pk))


@admin.register(Pool)
class PoolAdmin(InGameAdmin[Pool]):
    form = PoolForm
    fields = ("name", "max_live", "types", "members")
    list_display = ("name", "max_live", "filled")

    def get_fields(self, request: HttpRequest, obj: Pool | None = None) -> Any:
        return self.fields if not obj or self.has_change_permission(request, obj) else ("name", "max_live")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pool]:
        live = Count("artifacts", filter=Q(artifacts__state__in=ON_FIELD))
        return super().get_queryset(request).annotate(total=Count("artifacts"), live=live).order_by("name")

    @admin.display(description=_("on the field"))
    def filled(self, pool: Any) -> str:
        return f"{pool.live} / {pool.total}"

    def write(self, request: HttpRequest, form: Any, change: bool) -> Pool:
        values = form.values("name", "max_live", "types")
        return defining_pools.save_pool(pool=form.instance, members=form.cleaned_data["members"], **values)

    def remove(self, request: HttpRequest, row: Pool) -> None:
        defining_pools.delete_pool(pool=row)
