"""The outermost middleware. It explains trouble with the disk, and sees that the API's errors are always JSON."""

import json
import logging

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from common.files import disk
from redscience.middleware.loopback import Handler

_API = "/api/"
_DETAILS = {  # for errors that arise outside the API's views
    400: "The request is malformed, or its Host is not one that this site answers to.",
    404: "There is no such route. The routes are listed at /api/v1/.",
    500: "Something broke. The fault is ours, and the server's log has the cause.",
}

log = logging.getLogger(__name__)


class ProblemMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._get_response(request)
        if response.status_code >= 400 and request.path.startswith(_API) and not _is_json(response):
            response.content = json.dumps({"detail": _DETAILS.get(response.status_code, f"{response.reason_phrase}.")})
            response["Content-Type"], response["Content-Length"] = "application/json", len(response.content)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Answer 503 for trouble with the disk. Only the log has the cause, which may name the server's folders."""
        if not (cause := disk.trouble(error)):
            return None
        log.error("%s", cause)
        words = (
            "The site cannot use its storage: its disk is full, read-only or damaged. "
            "Tell whoever runs it; the server's log says which."
        )
        if request.path.startswith(_API):
            response: HttpResponse = JsonResponse({"detail": words}, status=503)
        else:
            response = HttpResponse(render_to_string("operations/disk_trouble.html", {"words": words}), status=503)
        return response


def _is_json(response: HttpResponse) -> bool:
    return "json" in response.get("Content-Type", "")
