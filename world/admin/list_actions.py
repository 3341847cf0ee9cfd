"""List actions that hold the lock a batch at a time, and can be continued if they are interrupted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db.models import QuerySet
from django.db.models.deletion import ProtectedError, RestrictedError
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from world.engine import batches
from world.engine.batches import Work, long_work
from world.models import Job
from world.sessions.current_game import current_game

Action = TypeVar("Action", bound=Callable[..., Any])
Result = TypeVar("Result")

CONTINUE = "_continue_job"
NOT_REPEATED = {"csrfmiddlewaretoken", "select_across", "progress", CONTINUE}
MOST_NAMED = 10


def list_action(description: Any, *, undoable: bool = True) -> Callable[[Action], Action]:
    """Unlike a plain `admin.action`, it is called without the lock. It changes rows through `each_row`.

    One that ends someone's access is not `undoable`: a link that was lost must not work again.
    """

    def declare(action: Any) -> Any:
        action.locks_by_itself, action.is_undoable = True, undoable
        return admin.action(action, description=description, permissions=["change"])

    return declare


def each_row(
    page: admin.ModelAdmin[Any], request: HttpRequest, chosen: QuerySet[Any], act: Callable[[Any], Result]
) -> list[Result]:
    """What `act` returned for each row. A row that refuses is skipped, and the GM is told why."""
    keys, results = list(chosen.values_list("pk", flat=True)), []
    with list_work(page, request, keys) as (work, refusals):
        for row in work.rows(page.get_queryset(request), keys):
            with noting_refusal(work, row, refusals):
                results.append(act(row))
    return results


@contextmanager
def list_work(
    page: admin.ModelAdmin[Any], request: HttpRequest, keys: list[Any]
) -> Iterator[tuple[Work, list[str]]]:
    game, refusals = current_game(request), list[str]()
    with long_work(game.pk, _job_for(page, request, keys), by=request.user.get_username()) as work:
        if CONTINUE in request.POST and not batches.dismiss_job(
            game=game, job_id=int(request.POST[CONTINUE])
        ):
            keys.clear()
        yield work, refusals
    if rest := len(refusals[MOST_NAMED:]):
        refusals[MOST_NAMED:] = [_("Others, not listed: %d.") % rest]
    if refusals:
        messages.warning(request, _("Left as they were: %(reasons)s") % {"reasons": " ".join(refusals)})


@contextmanager
def noting_refusal(work: Work, row: Any, refusals: list[str]) -> Iterator[None]:
    name = str(row)
    try:
        with work.lock.savepoint():
            yield
    except ValidationError as error:
        refusals.append(f"{name}: {' '.join(error.messages)}")
    except (ProtectedError, RestrictedError):
        refusals.append(f"{name}: {_('It is still in use.')}")
    except ObjectDoesNotExist:
        # It has gone with an earlier one.
        pass


def recall_form(request: Any) -> bool:
    """Turns a request to continue a job into its action's form, for the rows that it had not reached."""
    wanted = request.POST[CONTINUE]
    found = batches.interrupted_jobs(current_game(request)).filter(page=request.path)
    request.POST = QueryDict(mutable=True)
    if job := next((one for one in found if str(one.pk) == wanted), None):
        for name, values in job.form.items():
            request.POST.setlist(name, values[job.done :] if name == ACTION_CHECKBOX_NAME else values)
        request.POST[CONTINUE] = wanted
    else:
        messages.warning(request, _("That has already been finished or dismissed."))
    return job is not None


def _job_for(page: admin.ModelAdmin[Any], request: HttpRequest, keys: list[Any]) -> Job:
    names = {"verbose_name": page.opts.verbose_name, "verbose_name_plural": page.opts.verbose_name_plural}
    action = request.POST.get("action", "")
    if not (offered := page.get_actions(request).get(action)):
        return Job(title=_("Deleting"), advice=_("Do it again."))
    form = {name: values for name, values in request.POST.lists() if name not in NOT_REPEATED}
    form[ACTION_CHECKBOX_NAME] = [str(key) for key in keys]
    return Job(title=str(offered[2]) % names, page=request.path, form=form)
