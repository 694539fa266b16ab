"""Read a request's session and account quickly. Sessions store the backend's dotted path, so it must stay here."""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from common.database.lookups import rows_where
from players.models import Account


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for found in rows_where(Session, "session_key", [self.session_key]):
            if found.expire_date > timezone.now():
                return self.decode(found.session_data)
        return super().load()


class Accounts(BaseBackend):
    def get_user(self, user_id: Any) -> Account | None:
        return next(iter(rows_where(Account, "id", [user_id])), None)
