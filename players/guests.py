"""Tell whether the code that is running answers a guest, so that no lookup of a player can forget to ask."""

from collections.abc import Callable
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse

_request: ContextVar[HttpRequest | None] = ContextVar("request", default=None)


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def handle(request: HttpRequest) -> HttpResponse:
        token = _request.set(request)
        try:
            return get_response(request)
        finally:
            _request.reset(token)

    return handle


def is_answering_one() -> bool:
    """False in commands and jobs. A valid API token counts as signing in."""
    request = _request.get()
    return request is not None and not request.user.is_authenticated
