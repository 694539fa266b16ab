"""Keep pages out of the browser's cache, and redirect a GET of an address that only takes forms."""

from collections.abc import Callable
from posixpath import dirname

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import is_valid_path
from django.utils.cache import add_never_cache_headers
from django.utils.encoding import escape_uri_path


def revisits(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def handle(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        match = request.resolver_match
        if request.method not in ("GET", "HEAD") or match is None or getattr(match.func, "csrf_exempt", False):
            return response
        if response.status_code == 405:  # a refused form was drawn at the address that takes it
            query = request.GET.urlencode()
            return redirect(escape_uri_path(_page_above(request.path)) + (f"?{query}" if query else ""))
        if response.get("Content-Type", "").startswith("text/html"):  # a stored page would have a used form token
            add_never_cache_headers(response)
        return response

    return handle


def _page_above(path: str) -> str:
    above = dirname(path.rstrip("/")).rstrip("/") + "/"
    return above if is_valid_path(above) else _page_above(above)
