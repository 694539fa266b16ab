"""A form that is sent twice does its work once, and the second send gets the response of the first.

The first send claims a row by its primary key, which holds across processes and hosts. The second waits for that row.
"""

import base64
import hashlib
import json
import time
import zlib
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CsrfViewMiddleware
from django.shortcuts import render

from redscience.models import Submission

WAIT_SECONDS, POLL_SECONDS = 20, 0.05
_MOVES = ("select", "move", "automatic")  # the playground guards these by their step, and they must be quick
_REPLAYED_HEADERS = ("Location", "Content-Type", "Content-Disposition", "Cache-Control")


class OnceMiddleware:
    """Replay the response to a repeated form. It stands outside sessions and messages, to store their cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], Any]) -> None:
        self.get_response, self.csrf = get_response, CsrfViewMiddleware(get_response)

    def __call__(self, request: HttpRequest) -> Any:
        response = self.get_response(request)
        if claim := getattr(request, "claim", None):
            row = Submission.objects.filter(pk=claim.pk)
            if response.status_code >= 400:  # it may be tried again
                row.delete()
            else:
                row.update(response=_cipher(request, claim, _packed(response)))
        return response

    def process_view(self, request: Any, view: Any, args: Any, kwargs: Any) -> Any:
        if not hasattr(request, "fingerprint") or kwargs.get("action") in _MOVES:
            return None
        if refusal := self.csrf.process_view(request, view, args, kwargs):  # or another site could ask for a response
            return refusal
        Submission.forget_old()
        key = hashlib.sha256(request.fingerprint + f"{request.user.pk}".encode()).hexdigest()
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            row, claimed = Submission.objects.get_or_create(key=key)
            if claimed:
                request.claim = row
                return None
            if row.response is not None:
                return _unpacked(_cipher(request, row, bytes(row.response)))
            time.sleep(POLL_SECONDS)
        return render(request, "common/sent_already.html", status=409)


def _packed(response: Any) -> bytes:
    body = response.getvalue()
    if response.streaming:
        response.streaming_content = [body]
    headers = {name: response[name] for name in _REPLAYED_HEADERS if name in response}
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    return zlib.compress(json.dumps([response.status_code, headers, cookies, base64.b64encode(body).decode()]).encode())


def _unpacked(packed: bytes) -> HttpResponse:
    status, headers, cookies, body = json.loads(zlib.decompress(packed))
    if "Location" in headers:
        response: HttpResponse = HttpResponseRedirect(headers["Location"], status=status)
    else:
        response = HttpResponse(base64.b64decode(body), status=status, headers=headers)
    for cookie in cookies:
        response.cookies.load(cookie)
    return response


def _cipher(request: Any, row: Submission, data: bytes) -> bytes:
    """Encrypt or decrypt. A response may hold an API token, so only the form that was sent, never stored, opens it."""
    stream = hashlib.shake_256(request.fingerprint + row.created.isoformat().encode()).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
