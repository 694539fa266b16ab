"""Long polls that hold no thread.

A view that has nothing to tell yet says what it waits for. Our server then drops its response, keeps only the socket,
and runs the same request again once there is news or the time is up.
"""

from collections.abc import Callable, Collection, Hashable
from typing import Any, NamedTuple

from django.http import HttpResponseBase
from django.utils import timezone

from common.web.arrivals import arrival_of

CAN_HOLD, HELD_FOR = "redscience.can_hold", "redscience.held_for"  # keys in the WSGI environment


class Awaited(NamedTuple):
    news: Callable[[set[Any]], Collection[Hashable]]  # which of these subjects have some; one call serves all requests
    subject: Hashable
    seconds: float


def seconds_left(request: Any, patience: float) -> float:
    """Of a wait of this length, which began when the request first came."""
    arrived = arrival_of(request)
    return patience - (timezone.now() - arrived).total_seconds()


def hold(request: Any, response: HttpResponseBase, awaited: Awaited) -> None:
    """The response is sent only if the server has no room for the request, or is not ours."""
    response["Retry-After"] = "1"
    if request.META.get(CAN_HOLD):
        request.META[HELD_FOR] = awaited
