"""Links that a visitor sends to someone else."""

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

_THIS_COMPUTER = ("localhost", "127.0.0.1", "[::1]", "0.0.0.0", "[::]")


def link_to_share(request: HttpRequest, path: str) -> str:
    """A visitor at the site's own computer uses an address that leads nowhere from any other, so it is replaced."""
    host, _ = split_domain_port(request.get_host())
    if settings.SHARED_ADDRESS and host in _THIS_COMPUTER:
        return settings.SHARED_ADDRESS + path
    return request.build_absolute_uri(path)
