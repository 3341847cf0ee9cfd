from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy, pgettext_lazy

from tags import actions
from tags.models import Tag, in_state, with_claims
from world.access import tokens
from world.admin.audience import AUDIENCE, AudienceAdmin, AudienceTogetherForm
from world.admin.base import actor
from world.admin.editing_together import edit_together
from world.admin.forms import ActionForm
from world.admin.list_actions import list_action
from world.admin.unused import unused_fields
from world.models import Game
from world.sessions.current_game import current_game
from world.surfaces.options import in_use

EDITED = ("item", "xp", "text", "mode", "note", *AUDIENCE)


class BatchForm(ActionForm):
    count = forms.IntegerField(
        label=_("How many"),
        initial=1,
        min_value=1,
        max_value=actions.MOST_AT_ONCE,
        help_text=_("They all give the same, and each has its own code."),
    )


class TagsForm(AudienceTogetherForm):
    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(game, data)
        self.add_audience()


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return Tag.State.choices

    def queryset(self, request: HttpRequest, queryset: QuerySet[Tag]) -> QuerySet[Tag]:
        state = self.value()
        return in_state(queryset, state) if state else queryset


@admin.register(Tag)
class TagAdmin(AudienceAdmin[Tag]):
    change_list_template = "tags/tag_change_list.html"
    list_display = ("name", "printed_code", "state", "item", "xp", "mode", "note", "found_by")
    list_filter = (StateFilter, "mode")
    search_fields = ("=number", "note", "item__name")
    readonly_fields = ("printed_code", "state", "found_by")
    row_actions = ("void", "restore")
    actions = (*row_actions, "edit_selected")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tag]:
        return with_claims(super().get_queryset(request))

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Tag], search_term: str) -> Any:
        by_code = queryset.filter(code=tokens.tidy_code(search_term))
        return (by_code, False) if by_code else super().get_search_results(request, queryset, search_term)

    def get_fields(self, request: Any, obj: Tag | None = None) -> Any:
        unused = unused_fields(request.game)
        edited = [name for name in EDITED if name not in unused]
        return (*self.readonly_fields, *edited) if obj else ("count", *edited)

    def get_changeform_initial_data(self, request: Any) -> Any:
        """Where tags are the whole game, they must count on the scoreboard, and for everyone."""
        trail = {"xp": 10, "mode": "per-player"} if in_use(request.game) == {"tags"} else {}
        return trail | super().get_changeform_initial_data(request)

    def get_actions(self, request: Any) -> Any:
        offered = super().get_actions(request)
        if unused_fields(request.game) >= set(AUDIENCE):
            offered.pop("edit_selected", None)
        return offered

    def get_form(self, request: Any, obj: Tag | None = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, form=ActionForm if obj else BatchForm, **kwargs)

    def write(self, request: HttpRequest, form: Any, change: bool) -> Tag:
        values = form.values(*EDITED)
        if change:
            return actions.edit_tag(tag=form.instance, **values)
        return actions.make_tags(game=current_game(request), count=form.cleaned_data["count"], **values)[0]

    def response_add(self, request: HttpRequest, obj: Tag, post_url_continue: Any = None) -> HttpResponse:
        last = self.get_queryset(request).latest("number").number
        link = f"{reverse('admin:tag-sheets')}?_game={obj.game.slug}&first={obj.number}&last={last}"
        text = _("Print the new tags, numbers %(first)d to %(last)d") % {"first": obj.number, "last": last}
        if last > obj.number:
            self.message_user(request, format_html('<a href="{}">{}</a>', link, text))
        return super().response_add(request, obj, post_url_continue)

    def remove(self, request: HttpRequest, row: Tag) -> None:
        actions.delete_tag(tag=row)

    def offers(self, action: str, row: Tag) -> bool:
        return row.voided == (action == "restore")

    @admin.display(description=_("tag"), ordering="number")
    def name(self, tag: Tag) -> str:
        return str(tag)

    @admin.display(description=_("code"))
    def printed_code(self, tag: Tag) -> str:
        return format_html("<nobr><code>{}</code></nobr>", tag.printed_code)

    @admin.display(description=_("state"))
    def state(self, tag: Tag) -> str:
        return str(tag.state.label)

    @admin.display(description=_("found by"))
    def found_by(self, tag: Tag) -> str:
        return ", ".join(tag.finders) or "-"

    @list_action(pgettext_lazy("action", "Void"))
    def void(self, request: HttpRequest, tags: QuerySet[Tag]) -> None:
        self.report(
            request,
            self.each_row(request, tags, lambda tag: actions.void_tag(tag=tag, by=actor(request))),
            ngettext_lazy("%d tag is now void.", "%d tags are now void."),
            ngettext_lazy("%d tag was void already.", "%d tags were void already."),
        )

    @list_action(_("Edit together"))
    def edit_selected(self, request: HttpRequest, tags: QuerySet[Tag]) -> HttpResponse | None:
        return edit_together(self, request, tags, TagsForm, lambda one, new: actions.edit_tag(tag=one, **new))

    @list_action(_("Make valid again"))
    def restore(self, request: HttpRequest, tags: QuerySet[Tag]) -> None:
        self.report(
            request,
            self.each_row(request, tags, lambda tag: actions.restore_tag(tag=tag, by=actor(request))),
            ngettext_lazy("%d tag is valid again.", "%d tags are valid again."),
            ngettext_lazy("%d tag was not void.", "%d tags were not void."),
        )
