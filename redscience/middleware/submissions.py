"""A form that is sent twice does its work once, and the second send is redirected to where the first led.

A view that changes something must therefore answer with a redirect. Any other answer, such as a refusal or a preview,
is simply given again.
"""

import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from redscience.models import Submission

WAIT_SECONDS, POLL_SECONDS = 20, 0.05
KEPT_FOR = timedelta(days=1)
_MOVES = ("select", "move", "automatic")  # the playground guards these by their step, and they must be quick


class OnceMiddleware(MiddlewareMixin):
    """The first send claims a row by its nonce, which holds across processes and hosts. The second waits for it."""

    def process_view(self, request: Any, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        if not hasattr(request, "nonce") or kwargs.get("action") in _MOVES:
            return None
        Submission.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            submission, is_first = Submission.objects.get_or_create(nonce=request.nonce)
            if is_first:
                request.submission = submission
                return None
            if submission.led_to:
                return _repeated(request, submission)
            time.sleep(POLL_SECONDS)
        return render(request, "common/sent_already.html", status=409)

    def process_response(self, request: Any, response: HttpResponse) -> HttpResponse:
        if hasattr(request, "submission"):
            row = Submission.objects.filter(pk=request.submission.pk)
            if isinstance(response, HttpResponseRedirect):
                row.update(led_to=response.url)
            else:
                row.delete()
        return response


def _repeated(request: Any, submission: Submission) -> HttpResponse | None:
    if settings.SESSION_COOKIE_NAME not in request.COOKIES:
        return None  # a guest who never got the first answer has no session, and so no seat in the match that it began
    messages.info(request, "That form was sent twice. Only the first time counted.")
    return HttpResponseRedirect(submission.led_to)
