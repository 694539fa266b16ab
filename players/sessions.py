"""The sign-in backend. Sessions store its dotted path, so it must stay here."""

from typing import Any

from django.contrib.auth.backends import BaseBackend

from common.database.lookups import rows_where
from players.models import Account


class Accounts(BaseBackend):
    def get_user(self, user_id: Any) -> Account | None:
        return next(iter(rows_where(Account, "id", [user_id])), None)
