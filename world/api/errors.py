"""Every failure of the API, as `{"error": {"code", "message", "fields"?}}`."""

import logging
from http import HTTPStatus
from typing import Any, NotRequired, TypeVar

from django.core import exceptions
from django.db import models
from django.http import Http404, HttpRequest, JsonResponse
from django.utils.log import log_response
from django.utils.translation import gettext as _
from ninja import NinjaAPI, errors
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from world.db import outages
from world.engine.refusals import AccessEnded, Refusal
from world.models import Game
from world.sessions.guessing import TooManyGuesses

logger = logging.getLogger(__name__)

RETRY_AFTER_SECONDS = 5

Row = TypeVar("Row", bound=models.Model)


class Problem(TypedDict):
    code: str
    message: str
    fields: NotRequired[dict[str, list[str]]]
    waits: NotRequired[bool]


class Failure(TypedDict):
    error: Problem


def failure(status: int, code: str, message: str, **extra: Any) -> JsonResponse:
    return JsonResponse({"error": {"code": code, "message": message, **extra}}, status=status)


def unavailable(*, is_disk_full: bool = False) -> JsonResponse:
    if is_disk_full:
        message = _("The server’s disk is full. Try again once a game master has made room.")
    else:
        message = _("The server cannot use its database. Try again shortly.")
    answer = failure(503, "UNAVAILABLE", message)
    answer["Retry-After"] = str(RETRY_AFTER_SECONDS)
    return answer


def named_in_body(model: type[Row], game: Game, field: str, **lookup: Any) -> Row:
    """The game's row that a request's field names. Another game's is as unknown as none."""
    row = model._default_manager.filter(game=game, **lookup).first()
    if row is None:
        message = _("This game has no such %(kind)s.") % {"kind": model._meta.verbose_name}
        raise exceptions.ValidationError({field: message})
    return row


def resolve_ids(values: dict[str, Any], game: Game, **models_by_field: type[models.Model]) -> dict[str, Any]:
    """Each `NAME_id` among a request's values becomes `NAME`, holding the game's row or None."""
    for name, model in models_by_field.items():
        if f"{name}_id" in values:
            pk = values.pop(f"{name}_id")
            values[name] = pk and named_in_body(model, game, f"{name}_id", pk=pk)
    return values


def handle_errors(api: NinjaAPI) -> None:
    # These are the ones that ninja has handlers for, with shapes of its own.
    for kind in (Exception, Http404, errors.HttpError, errors.ValidationError, errors.AuthenticationError):
        api.add_exception_handler(kind, _answer)


def _answer(request: HttpRequest, error: Any) -> JsonResponse:
    if "X-Player" in request.headers and (plain := _plain_answer(error)):
        return plain
    match error:
        case Refusal(waits=True):
            answer = failure(409, error.code, error.message, waits=True)
            answer["Retry-After"] = str(RETRY_AFTER_SECONDS)
            return answer
        case Refusal():
            return failure(409, error.code, error.message)
        case TooManyGuesses():
            answer = failure(429, "RATE_LIMITED", str(error))
            answer["Retry-After"] = str(error.retry_after)
            return answer
        case errors.ValidationError():
            return _invalid(_schema_problems(error.errors))
        case exceptions.ValidationError():
            return _invalid(_problems(error))
        case errors.AuthenticationError() | AccessEnded():
            answer = failure(401, "UNAUTHORIZED", _("Sign in, or send a valid token."))
            answer["WWW-Authenticate"] = "Bearer"
            return answer
        case exceptions.PermissionDenied():
            return failure(403, "FORBIDDEN", str(error))
        case Http404() | exceptions.ObjectDoesNotExist():
            return failure(404, "NOT_FOUND", _("There is no such thing in this game."))
        case exceptions.RequestDataTooBig() | errors.HttpError(__cause__=exceptions.RequestDataTooBig()):
            return failure(413, "TOO_LARGE", _("The request is too large."))
        case errors.HttpError(status_code=400):
            return _invalid({"body": [_("This is not valid JSON.")]})
        case errors.HttpError():
            return failure(error.status_code, HTTPStatus(error.status_code).name, str(error))
        case _ if outages.is_outage(error):
            answer = unavailable(is_disk_full=outages.is_full_disk(error))
            log_response("%s", outages.describe(error), response=answer, request=request, logger=logger)
            return answer
    logger.error("A request failed: %s %r", request.method, request.path, exc_info=error)
    return failure(500, "SERVER_ERROR", _("Something went wrong on the server."))


def _plain_answer(error: Any) -> JsonResponse | None:
    """The PDA shows the message as it is, and a player can do nothing with a field's name or a token's."""
    match error:
        case errors.ValidationError():
            message = _("That could not be read. Check what you typed or scanned.")
            return failure(422, "INVALID", message, fields=_schema_problems(error.errors))
        case exceptions.ValidationError():
            return failure(422, "INVALID", " ".join(dict.fromkeys(error.messages)), fields=_problems(error))
        case exceptions.PermissionDenied():
            return failure(403, "FORBIDDEN", _("That was not accepted. Reload the page and try again."))
    return None


def _problems(error: exceptions.ValidationError) -> dict[str, list[str]]:
    problems = error.message_dict if hasattr(error, "error_dict") else {"body": error.messages}
    return {to_camel(name): messages for name, messages in problems.items()}


def _schema_problems(found: list[dict[str, Any]]) -> dict[str, list[str]]:
    problems: dict[str, list[str]] = {}
    for problem in found:
        source, *path = problem["loc"]
        # In a body, the first step is the view's own parameter.
        name = ".".join(map(str, path[1:] if source == "body" else path[-1:])) or source
        problems.setdefault(name, []).append(problem["msg"])
    return problems


def _invalid(fields: dict[str, list[str]]) -> JsonResponse:
    message = "; ".join(f"{name}: {' '.join(messages)}" for name, messages in fields.items())
    return failure(422, "INVALID", message, fields=fields)
