from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from traders.actions import editing
from traders.models import Stock, Trader, with_stock
from world.admin.flaws import FlawsAdmin
from world.admin.forms import ActionForm
from world.admin.list_actions import list_action
from world.admin.places import PlaceForm
from world.admin.tables import WithTableAdmin
from world.admin.unused import unused_fields
from world.geo.geometry import Place
from world.models import Item

LINE_FIELDS = ("item", "price", "count", "restock_minutes")


class TraderForm(PlaceForm):
    def stored_place(self) -> Place | None:
        return None if self.instance._state.adding else self.instance.place


class ItemWithValue(forms.ModelChoiceField):
    def label_from_instance(self, obj: Item) -> str:
        return gettext("%(item)s (value %(value)d)") % {"item": obj, "value": obj.value}


class StockForm(ActionForm):
    item = ItemWithValue(Item.objects.all(), label=_("Item"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["count"].widget.attrs["placeholder"] = _("unlimited")
        self.fields["restock_minutes"].widget.attrs["placeholder"] = _("never")
        if self.instance.left != self.instance.count:
            self.fields["count"].label = _("How many (%(left)d left now)") % {"left": self.instance.left}


class StockInline(admin.StackedInline[Stock, Trader]):
    model = Stock
    form = StockForm
    fields = LINE_FIELDS
    extra = 0
    max_num = editing.MOST_LINES

    def get_formset(self, request: Any, obj: Trader | None = None, **kwargs: Any) -> Any:
        formset: Any = super().get_formset(request, obj, **kwargs)
        formset.form.game = request.game
        return formset


def _summary(line: Stock) -> str:
    words = {"item": line.item, "price": line.price, "left": line.left, "count": line.count}
    if line.count is None:
        return gettext("%(item)s for %(price)s") % words
    return gettext("%(item)s for %(price)s: %(left)s of %(count)s left") % words


@admin.register(Trader)
class TraderAdmin(FlawsAdmin[Trader], WithTableAdmin[Trader]):
    form = TraderForm
    change_form_template = "traders/trader_change_form.html"
    change_list_template = "traders/trader_change_list.html"
    inlines = (StockInline,)
    list_display = ("name", "buy_percent", "for_sale")
    search_fields = ("name",)
    actions = ("restock",)
    row_actions = ("restock",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Trader]:
        return with_stock(super().get_queryset(request))

    def get_fields(self, request: Any, obj: Trader | None = None) -> Any:
        unused = unused_fields(request.game)
        fields = ("name", "map", ("latitude", "longitude"), "buy_percent", "team_ids")
        return [name for name in fields if name not in unused]

    @admin.display(description=_("for sale"))
    def for_sale(self, trader: Trader) -> str:
        return format_html_join("", "<div>{}</div>", ((_summary(line),) for line in trader.stock.all()))

    @list_action(_("Restock now"))
    def restock(self, request: HttpRequest, traders: QuerySet[Trader]) -> None:
        self.each_row(request, traders, lambda trader: editing.restock_now(trader=trader))
        self.message_user(request, _("The shelves are full again."), messages.SUCCESS)

    def offers(self, action: str, row: Trader) -> bool:
        return any(line.left != line.count for line in row.stock.all())

    def write(self, request: HttpRequest, form: Any, change: bool) -> Trader:
        values = form.values("name", "buy_percent", "team_ids") | form.place._asdict()
        values["stock"] = [{name: getattr(line, name) for name in LINE_FIELDS} for line in form.table]
        if change:
            return editing.update_trader(trader=form.instance, **values)
        return editing.create_trader(game=form.game, **values)

    def remove(self, request: HttpRequest, row: Trader) -> None:
        editing.delete_trader(trader=row)
