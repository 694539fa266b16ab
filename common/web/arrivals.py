"""When a request reached the site. On a busy one, that is well before its view runs."""

from datetime import datetime

from django.http import HttpRequest
from django.utils import timezone

ARRIVED = "redscience.arrived"  # the key in the WSGI environment, which no header can set


def arrival_of(request: HttpRequest) -> datetime:
    """When its last byte came. Under a server other than ours, it is now."""
    return request.META.get(ARRIVED) or timezone.now()
