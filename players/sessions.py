"""The sign-in backend. Sessions store its dotted path, so it must stay here."""

from typing import Any

from django.contrib.auth.backends import BaseBackend

from players.models import Account


class Accounts(BaseBackend):
    def get_user(self, user_id: Any) -> Account | None:
        return next(iter(Account.objects.filter(pk=user_id).select_related("player")), None)
