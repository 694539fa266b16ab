"""What the settings apply to every request: tokens, throttles, and the form of errors."""

import json
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework import authentication, exceptions, throttling
from rest_framework.request import Request
from rest_framework.response import Response

from common.errors import Refusal
from common.web import rate_limits
from players import accounts
from players.accounts.access import token_of
from players.models import Account
from tournaments.playground.match import Stale


class BearerToken(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Account, None] | None:
        if not request.headers.get("Authorization"):
            return None
        if (secret := token_of(request)) is None:
            raise exceptions.AuthenticationFailed("Send the header Authorization: Bearer YOUR-TOKEN.")
        try:
            return accounts.account_with_token(secret), None
        except Refusal as refusal:
            raise exceptions.AuthenticationFailed(str(refusal)) from None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class Requests(throttling.BaseThrottle):
    """Limit requests by account, or else by address. The framework's throttles miscount those that come at once."""

    a_minute = 3_000

    def allow_request(self, request: Request, view: Any) -> bool:
        who = request.user.pk or self.get_ident(request)
        self._wait = rate_limits.wait_for(f"{type(self).__name__}:{who}", self.a_minute, 60)
        return not self._wait

    def wait(self) -> float:
        return self._wait


class Analyses(Requests):
    a_minute = 600  # an analysis may be a whole search


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer an error with a `detail` in words and, if it is about the input, with `fields`."""
    if response := _response_to(error, context):
        # It may quote the request, and JSON can carry half a surrogate pair, which UTF-8 cannot.
        response.data = json.loads(json.dumps(response.data, ensure_ascii=False).encode(errors="replace"))
    return response


def _response_to(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework import views  # it imports this module, through the settings

    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, 409 if isinstance(error, Stale) else 400)
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": f"The request is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."}, 400)
    if isinstance(error, RecursionError):
        return Response({"detail": "The JSON is nested too deeply."}, 400)
    response = views.exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.ValidationError):
        response.data = {"detail": " ".join(_sentences(error.detail)), "fields": error.detail}
    return response


def _sentences(errors: Any, place: str = "") -> list[str]:
    if isinstance(errors, str):
        return [f"{place}: {errors}" if place else errors]
    parts = errors.items() if isinstance(errors, dict) else enumerate(errors)
    return [
        sentence
        for key, each in parts
        for sentence in _sentences(each, place if isinstance(each, str) else f"{place}.{key}".lstrip("."))
    ]
