"""Makes Django's admin keep to one game and write through actions.

Left alone it saves whole rows, so a form opened before a pickup would undo it; its bulk delete
skips our code; and its list actions run outside any transaction.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.utils import flatten_fieldsets
from django.core.exceptions import ValidationError
from django.db import models
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.actions.clearing import loosen_history
from world.admin import deleting, list_actions, uses
from world.admin.forms import ActionForm
from world.admin.kept_files import keep_files
from world.admin.merging import OPENED, seal
from world.admin.undoable import undoable
from world.admin.unused import hide_left_out
from world.db.transactions import write_transaction
from world.engine.lock import locked
from world.engine.refusals import Refusal
from world.engine.row_images import is_set_up
from world.models import Change, Game
from world.rules.names import name_key
from world.sessions.current_game import current_game, games_of
from world.sessions.game_links import with_game

Row = TypeVar("Row", bound=models.Model)
Result = TypeVar("Result")

# The confirmation sends each row's id back.
MOST_DELETED_AT_ONCE = 10_000


def actor(request: HttpRequest) -> str:
    return request.user.get_username()


class ActionAdmin(admin.ModelAdmin[Row]):
    form = ActionForm
    change_form_template = "admin/game_change_form.html"
    # List actions that are also buttons on a row's own page.
    row_actions: tuple[str, ...] = ()

    @abstractmethod
    def write(self, request: HttpRequest, form: Any, change: bool) -> Row:
        """Call the action that saves the form. Its `ValidationError` is shown on the form."""

    @abstractmethod
    def remove(self, request: HttpRequest, row: Row) -> None: ...

    def save_model(self, request: HttpRequest, obj: Row, form: Any, change: bool) -> None:
        obj.pk = self.write(request, form, change).pk
        obj.refresh_from_db()

    def delete_model(self, request: HttpRequest, obj: Row) -> None:
        self.remove(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: models.QuerySet[Row]) -> None:
        for row in queryset:
            self.remove(request, row)

    # Django's own log needs an account. The game's history names whoever came by a card.
    def log_addition(self, request: HttpRequest, *args: Any) -> Any:
        return request.user.is_authenticated and super().log_addition(request, *args)

    def log_change(self, request: HttpRequest, *args: Any) -> Any:
        return request.user.is_authenticated and super().log_change(request, *args)

    def log_deletions(self, request: HttpRequest, *args: Any) -> Any:
        return request.user.is_authenticated and super().log_deletions(request, *args)

    def get_form(self, request: Any, obj: Row | None = None, change: bool = False, **kwargs: Any) -> Any:
        # A form may have a field of its own, such as `latitude`, that shares a runtime column's name.
        runtime = {field.name for field in self.opts.fields if not field.editable}
        shown = kwargs.get("fields") or flatten_fieldsets(self.get_fieldsets(request, obj))
        kwargs["fields"] = [name for name in shown if name not in runtime]
        form: Any = super().get_form(request, obj, change, **kwargs)
        form.game, form.rejection = request.game, getattr(request, "rejection", None)
        return form

    def changeform_view(self, request: Any, object_id: Any = None, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return self.in_transaction(request, super().changeform_view, object_id, *args, **kwargs)
        except (ValidationError, Refusal) as error:
            request.rejection = ValidationError(error.message) if isinstance(error, Refusal) else error
            return self.in_transaction(request, super().changeform_view, object_id, *args, **kwargs)

    def in_transaction(
        self, request: HttpRequest, view: Callable[..., Any], *args: Any, **kwargs: Any
    ) -> Any:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with write_transaction():
            return view(request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        # Without Django's transaction, since deleting commits as it goes.
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined]

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        offered = self.get_actions(request)
        context["row_actions"] = [
            offered[name][1:]
            for name in self.row_actions
            if name in offered and kwargs.get("obj") and self.offers(name, kwargs["obj"])
        ]
        form = context["adminform"].form
        if isinstance(form, ActionForm):
            keep_files(form)
            if game := kwargs.get("obj") if self.model is Game else form.game:
                hide_left_out(context["adminform"], game)
            if kwargs.get("obj") and self.has_change_permission(request, kwargs["obj"]):
                context["carried"] = {**context.get("carried", {}), OPENED: seal(form.shown)}
        return super().render_change_form(request, context, *args, **kwargs)

    def offers(self, action: str, row: Row) -> bool:
        """Whether the action makes sense on this row's own page."""
        return True

    def each_row(self, request: HttpRequest, chosen: Any, act: Callable[[Row], Result]) -> list[Result]:
        return list_actions.each_row(self, request, chosen, act)

    def report(self, request: HttpRequest, results: Sequence[bool | None], done: Any, skipped: Any) -> None:
        for outcome, text, level in ((True, done, messages.SUCCESS), (False, skipped, messages.WARNING)):
            if count := results.count(outcome):
                self.message_user(request, text % count, level)

    def response_action(self, request: HttpRequest, queryset: Any, *args: Any, **kwargs: Any) -> Any:
        if request.POST.get("action") == "delete_selected" and request.POST.get("select_across") == "1":
            queryset = self._as_many_as_may_go(request, queryset)
        response = super().response_action(request, queryset, *args, **kwargs)
        if isinstance(response, HttpResponseRedirect) and "_back_to_row" in request.POST:
            page = f"admin:{self.opts.app_label}_{self.opts.model_name}_change"
            return HttpResponseRedirect(reverse(page, args=[request.POST["_selected_action"]]))
        return response

    def _as_many_as_may_go(self, request: HttpRequest, rows: models.QuerySet[Row]) -> models.QuerySet[Row]:
        if rows.count() <= MOST_DELETED_AT_ONCE:
            return rows
        warning = _("Only the first %d are deleted at once. Repeat this for the rest.")
        self.message_user(request, warning % MOST_DELETED_AT_ONCE, messages.WARNING)
        return rows.filter(pk__in=list(rows.values_list("pk", flat=True)[:MOST_DELETED_AT_ONCE]))


class InGameAdmin(ActionAdmin[Row]):
    """For rows that belong to a game. What writes runs under its lock, on the rows as they are then."""

    # How many rows `remove_all` is given at once.
    removed_together = 1

    def remove_all(self, request: HttpRequest, rows: Sequence[Row]) -> None:
        for row in rows:
            self.remove(request, row)

    def delete_rows(self, request: HttpRequest, chosen: models.QuerySet[Row]) -> int:
        keys, count = list(chosen.values_list("pk", flat=True)), 0
        with list_actions.list_work(self, request, keys) as (work, refusals):
            for some in work.chunks(keys, self.removed_together):
                loosen_history(work, self.model, some)
                if rows := list(self.get_queryset(request).prefetch_related(None).filter(pk__in=some)):
                    with list_actions.noting_refusal(work, rows[0], refusals):
                        super().log_deletions(request, rows)
                        self.remove_all(request, rows)
                        count += len(rows)
        return count

    def delete_queryset(self, request: HttpRequest, queryset: models.QuerySet[Row]) -> None:
        self.delete_rows(request, queryset)

    def delete_model(self, request: Any, obj: Row) -> None:
        request.stayed = not self.delete_rows(request, self.get_queryset(request).filter(pk=obj.pk))

    def response_delete(self, request: Any, *args: Any) -> HttpResponse:
        return HttpResponseRedirect("../../") if request.stayed else super().response_delete(request, *args)

    def log_deletions(self, request: HttpRequest, *args: Any) -> Any:
        """`delete_rows` logs each with its batch."""

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        offered: dict[str, Any] = super().get_actions(request)
        if "delete_selected" in offered:
            offered["delete_selected"] = (deleting.delete_selected, *offered["delete_selected"][1:])
        return offered

    def save_model(self, request: HttpRequest, obj: Row, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        for field in self.opts.fields:
            # A name that may be left empty is only a note.
            is_name = field.name in ("name", "title") and not field.blank
            is_new = not change or field.name in form.changed_data
            if is_name and is_new and (other := self._namesake(obj, field.name)):
                self.message_user(request, self.namesake_warning(other), messages.WARNING)

    def namesake_warning(self, name: str) -> str:
        return _(
            "This game already has “%(name)s”. If you meant that one, delete this one. If not, rename "
            "one, so that you can tell them apart."
        ) % {"name": name}

    def _namesake(self, row: Any, field: str) -> str | None:
        others = row._meta.concrete_model._base_manager.filter(game_id=row.game_id).exclude(pk=row.pk)
        key = name_key(getattr(row, field))
        return next((name for name in others.values_list(field, flat=True) if name_key(name) == key), None)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        if not (rows := list(objs)):
            return super().get_deleted_objects(objs, request)
        drawing = uses.drawing_from(rows, current_game(request))
        if holders := uses.holders(rows):
            return [], {}, set(), uses.named(self.admin_site, [*holders, *drawing])
        if drawing and "post" not in request.POST:
            lines = format_html_join("; ", "{}", ((line,) for line in uses.named(self.admin_site, drawing)))
            warning = format_html("{} {}", _("These draw from it, and will have to do without:"), lines)
            self.message_user(request, warning, messages.WARNING)
        if "post" not in request.POST and is_set_up(self.model):
            for text in uses.dependents_of(rows, current_game(request)):
                self.message_user(request, text, messages.WARNING)
        return deleting.consequences(self.admin_site, request, rows)

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Row]:
        rows = super().get_queryset(request)
        return rows.filter(game=current_game(request)) if getattr(request, "game", None) else rows.none()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return bool(getattr(request, "game", None)) and super().has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(getattr(request, "game", None)) and super().has_add_permission(request)

    def in_transaction(
        self, request: HttpRequest, view: Callable[..., Any], *args: Any, **kwargs: Any
    ) -> Any:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with locked(current_game(request).pk, by=actor(request)):
            return view(request, *args, **kwargs)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        slug = self._game_of(request, object_id)
        if request.method == "GET" and slug and slug != current_game(request).slug:
            return HttpResponseRedirect(with_game(request, f"{request.path}?{request.GET.urlencode()}", slug))
        return super().change_view(request, object_id, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        context = self.list_context(request) if request.method == "GET" else {}
        context["title"] = capfirst(self.opts.verbose_name_plural)
        if list_actions.CONTINUE in request.POST and not list_actions.recall_form(request):
            return HttpResponseRedirect(request.path)
        with self._recording(request, request.POST.get("action", "")):
            if self._needs_the_lock(request):
                return self.in_transaction(request, super().changelist_view, context)
            return super().changelist_view(request, context)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        with self._recording(request, "delete_selected"):
            return super().delete_view(request, object_id, extra_context)

    def _recording(self, request: Any, action: str) -> AbstractContextManager[None]:
        if request.method != "POST" or not request.game:
            return nullcontext()
        if action == "delete_selected":
            return undoable(request, Change.Kind.DELETION) if is_set_up(self.model) else nullcontext()
        offered = self.get_actions(request).get(action)
        if not offered or not getattr(offered[0], "is_undoable", True):
            return nullcontext()
        return undoable(request, Change.Kind.ACTION, offered[2])

    def _needs_the_lock(self, request: HttpRequest) -> bool:
        """An action that is no `list_action` runs under it from start to end."""
        offered = self.get_actions(request) if request.method == "POST" else {}
        asked = [offered[name][0] for name in request.POST.getlist("action") if name in offered]
        return "_save" in request.POST or not all(getattr(one, "locks_by_itself", False) for one in asked)

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def _game_of(self, request: HttpRequest, object_id: str) -> str | None:
        mine = self.model._default_manager.filter(game__in=games_of(request.user))
        try:
            return mine.filter(pk=object_id).values_list("game__slug", flat=True).first()
        except (ValidationError, ValueError):
            return None


class ReadOnlyAdmin(InGameAdmin[Row]):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False
