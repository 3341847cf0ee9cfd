"""The session engine. One browser may hold two PDAs and the admin, while a further tab signs in."""

from contextlib import suppress
from datetime import timedelta

from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError

# For requests of the other tabs that set out with the old cookie.
OLD_KEY_SECONDS = 30


# Stored sessions are signed with this class's name.
class SessionStore(db.SessionStore):
    def cycle_key(self) -> None:
        """Django ends the old key at once, and its answer to that key then deletes the browser's new cookie.

        The old key gains nothing of the new sign-in.
        """
        data, old = dict(self.items()), db.SessionStore(self.session_key)
        self.create()
        self.update(data)
        if old.keys() and old.get_expiry_age() > OLD_KEY_SECONDS:
            old.set_expiry(timedelta(seconds=OLD_KEY_SECONDS))
            with suppress(UpdateError):
                old.save()
