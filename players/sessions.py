"""Django's sessions and sign-in, with the two queries that every request makes prepared."""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from common.prepared import Prepared
from players.models import Account

_SESSIONS = Prepared("session_key", Session.objects.all)
_ACCOUNTS = Prepared("id", lambda: Account.objects.select_related("player"))


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        found = _SESSIONS(self.session_key) if (self.session_key or "").isalnum() else []
        if found and found[0].expire_date > timezone.now():
            return found[0]
        self._session_key = None
        return None


class Accounts(BaseBackend):
    def get_user(self, user_id: Any) -> Account | None:
        return next(iter(_ACCOUNTS(user_id)), None)
