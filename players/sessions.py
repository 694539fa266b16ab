"""Django's sessions and sign-in, with the two queries that every request makes prepared."""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from common.prepared import prepared
from players.models import Account


@prepared
def _sessions(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)


@prepared
def _accounts(pk: int) -> QuerySet[Account]:
    return Account.objects.filter(pk=pk).select_related("player")


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        found = _sessions(self.session_key) if (self.session_key or "").isalnum() else []
        if found and found[0].expire_date > timezone.now():
            return found[0]
        self._session_key = None
        return None


class Accounts(BaseBackend):
    def get_user(self, user_id: Any) -> Account | None:
        return next(iter(_accounts(user_id)), None)
