"""Limits on wrong passwords. None is by name alone, which would let anybody anywhere lock a GM out."""

import hashlib
import unicodedata
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from game.guards.middleware import View
from world.access.links import client_address
from world.sessions.crew_sessions import LOGIN
from world.sessions.guessing import GuessLimit, TooManyGuesses

BY_NAME_AND_ADDRESS = GuessLimit("login name", misses=10, window=timedelta(minutes=5))
BY_ADDRESS = GuessLimit("login address", misses=100, window=timedelta(minutes=5))


def limit_logins(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path_info != LOGIN:
            return get_response(request)
        guessers = _guessers(request)
        try:
            for limit, guesser in guessers.items():
                limit.check(guesser)
        except TooManyGuesses as error:
            page = render(request, "admin/locked_out.html", {"seconds": error.retry_after}, status=429)
            page["Retry-After"] = str(error.retry_after)
            return page
        response = get_response(request)
        # The form is shown again. A right password is redirected, and a missing CSRF token tries none.
        if response.status_code == 200:
            for limit, guesser in guessers.items():
                limit.count_miss(guesser)
        return response

    return middleware


def forgive_all() -> None:
    BY_NAME_AND_ADDRESS.forgive_all()
    BY_ADDRESS.forgive_all()


def _guessers(request: HttpRequest) -> dict[GuessLimit, str]:
    address = client_address(request)
    # As the form reads it, so that another spelling of one name gets no tries of its own.
    name = unicodedata.normalize("NFKC", request.POST.get("username", "").strip())
    # A digest fits the column, and keeps a password typed in the wrong box out of it.
    pair = hashlib.sha256(ascii((name, address)).encode()).hexdigest()
    return {BY_NAME_AND_ADDRESS: pair, BY_ADDRESS: address}
