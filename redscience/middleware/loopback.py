"""Plain HTTP for visitors on the site's own computer, where the site otherwise insists on HTTPS.

Nothing of theirs crosses a network, and a newcomer who tries the full deployment has no certificate yet. The two
middlewares stand on either side of Django's SecurityMiddleware, which has no exemption by host.
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

Handler = Callable[[HttpRequest], HttpResponse]
_HOSTS = ("localhost", "127.0.0.1", "[::1]")


def pass_as_secure(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        if request.is_secure() or split_domain_port(request.META.get("HTTP_HOST", ""))[0] not in _HOSTS:
            return get_response(request)
        vars(request)["is_secure"] = lambda: True
        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = False
        return response

    return handle


def restore_scheme(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        vars(request).pop("is_secure", None)
        return get_response(request)

    return handle
