"""`Idempotency-Key` for every POST of an API. The action and its answer commit together, under the lock."""

import re
from collections.abc import Callable, Collection
from contextlib import ExitStack
from fnmatch import fnmatchcase
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import ValidationError

from world.api.auth import GameMaster
from world.engine.idempotency import Stub, is_erased
from world.engine.lock import around_actions, locked
from world.engine.refusals import Refusal
from world.models import Player

HEADER = "Idempotency-Key"
ANSWER_ERASED = "ANSWER_ERASED"
LONGEST_KEY = 255
KEY_PATTERN = f"[ -~]{{1,{LONGEST_KEY}}}"
# These, like a 5xx and any answer with `Retry-After`, leave the action open: a retry must be able to do it.
PASSING_STATUSES = {401, 403, 429}
# What is sent again has grown older, and is still the same request.
AGE = re.compile(rb'"(?:age|offline)Seconds"\s*:\s*[0-9.eE+-]+')

View = Callable[..., Any]


class _NotKept(Exception):
    """Rolls back whatever led to an answer that is not stored."""

    def __init__(self, response: HttpResponse) -> None:
        self.response = response


class _KeyedPost:
    def __init__(self, request: Any, exits: ExitStack, *, under_lock: bool) -> None:
        self._request, self._exits, self._under_lock = request, exits, under_lock
        # Read now: after the CSRF check has parsed a multipart body, it is gone.
        self._asked = request.get_full_path().encode() + b"\n" + AGE.sub(b'"ageSeconds":0', request.body)
        self._unanswered: tuple[int, Stub] | None = None

    def begin(self) -> HttpResponse | None:
        """The first answer, if this is a repeat."""
        request, key = self._request, self._request.headers[HEADER]
        if not re.fullmatch(KEY_PATTERN, key):
            raise _bad_key(_("Use 1 to %(most)d printable ASCII characters.") % {"most": LONGEST_KEY})
        game_id, caller = _identify(request.auth)
        stub = Stub(caller, key, self._asked)
        if self._under_lock:
            self._exits.enter_context(around_actions(game_id))
        first = _first_answer(stub)
        if first is None:
            self._unanswered = game_id, stub
        return first

    def finish(self, response: HttpResponse) -> HttpResponse:
        if (
            response.status_code >= 500
            or response.status_code in PASSING_STATUSES
            or "Retry-After" in response
        ):
            raise _NotKept(response)
        if self._unanswered is None:
            return response
        game_id, stub = self._unanswered
        if not self._under_lock:
            self._exits.enter_context(locked(game_id))
            if first := _first_answer(stub):
                return first
        # Its middleware would save it only after the commit, and a crash could come between.
        if self._request.session.modified:
            self._request.session.save()
        stub.keep(response, game_id=game_id)
        return response


def answer_posts_once(api: NinjaAPI, *, outside_lock: Collection[str] = ()) -> None:
    """Paths in `outside_lock` must be harmless to run twice at once: only their answer waits for the lock."""

    # Ninja knows the caller only inside an operation, and has the response only outside it.
    def outside(run: View) -> View:
        @wraps(run)
        def keeping_answer(request: Any, **path: Any) -> Any:
            if request.method != "POST" or HEADER not in request.headers:
                return run(request, **path)
            try:
                with ExitStack() as exits:
                    is_outside = any(fnmatchcase(request.path_info, one) for one in outside_lock)
                    post = _KeyedPost(request, exits, under_lock=not is_outside)
                    request.keyed_post = post
                    return post.finish(run(request, **path))
            except _NotKept as passing:
                return passing.response
            except Exception as error:
                return api.on_exception(request, error)

        return keeping_answer

    def inside(view: View) -> View:
        @wraps(view)
        def unless_repeated(request: HttpRequest, **values: Any) -> Any:
            post = getattr(request, "keyed_post", None)
            return (post and post.begin()) or view(request, **values)

        return unless_repeated

    api.add_decorator(outside, mode="view")
    api.add_decorator(inside, mode="operation")


def _identify(caller: Player | GameMaster) -> tuple[int, str]:
    if isinstance(caller, Player):
        return caller.game_id, f"player {caller.pk}"
    return caller.game.pk, f"{caller.credential} in game {caller.game.pk}"


def _first_answer(stub: Stub) -> HttpResponse | None:
    receipt = stub.find()
    if receipt is None:
        return None
    if is_erased(receipt):
        raise Refusal(
            ANSWER_ERASED, _("This was already answered. The answer was erased with the positions.")
        )
    if receipt.request != stub.request:
        raise _bad_key(_("This key was used for another request. Send a new one."))
    return stub.replay(receipt)[0]


def _bad_key(message: str) -> ValidationError:
    return ValidationError([{"loc": ("header", HEADER), "msg": message}])
