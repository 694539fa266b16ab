"""A line for each request, at the INFO level."""

import logging
import time

from django.http import HttpRequest, HttpResponse

from redscience.middleware.loopback import Handler

log = logging.getLogger("redscience.requests")


def logged(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        # The route and not the address: that of a sign-in link or of a seat is a secret.
        if (match := request.resolver_match) and match.url_name != "health":
            milliseconds = 1000 * (time.perf_counter() - started)
            log.info("%s /%s %d %.0f ms", request.method, match.route, response.status_code, milliseconds)
        return response

    return handle
