"""Answer a request that needs a game which is still being compiled: see `common.readiness`.

The request has changed nothing. The API says when to try again. A page shows how far things have got, and
`preparing.js` then sends the same request once more.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from common import readiness
from redscience.middleware import form_tokens

HEADER = "Preparing"  # in an answer, the key of what is awaited; in a request, it asks how far that has got
RETRY_SECONDS = 2


class PreparingMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if HEADER not in request.headers:
            return None
        try:
            readiness.require(request.headers[HEADER])
        except readiness.NotReady as waiting:
            return JsonResponse({"ready": False, "how_far": waiting.step.how_far, **waiting.step._asdict()})
        return JsonResponse({"ready": True})

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, readiness.NotReady):
            return None
        response: HttpResponse
        if request.path.startswith("/api/"):
            detail = f"{error} Nothing was changed. Send the same request again."
            response = JsonResponse({"detail": detail}, status=503)
        else:
            context = {"waiting": error, "fields": _sent_fields(request)}
            response = render(request, "operations/preparing.html", context, status=503)
        response["Retry-After"] = RETRY_SECONDS
        response[HEADER] = error.key
        response._has_been_logged = True  # type: ignore[attr-defined]  # Django would log it as an error
        return response


def _sent_fields(request: Any) -> list[tuple[str, str]]:
    """The form as it came, so that sending it again counts as the same send. Only the browser can resend files."""
    if request.method != "POST" or request.FILES:
        return []
    sent = request.POST.copy()
    if hasattr(request, "form_token"):
        sent[form_tokens.FIELD] = request.form_token
    return [(name, value) for name, values in sent.lists() for value in values]
