"""Carry a new token or link over the redirect that follows its making, without storing it on the server."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

_COOKIE = "new_secret"
_SECONDS = 60


def redirect_to_show(request: HttpRequest, secret: str) -> HttpResponse:
    """Back to the same page, which then finds it with `to_show`."""
    response = redirect(request.path)
    response.set_signed_cookie(
        _COOKIE,
        secret,
        _salt(request),
        max_age=_SECONDS,
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Strict",
    )
    return response


def to_show(request: HttpRequest) -> str | None:
    return request.get_signed_cookie(_COOKIE, None, _salt(request), _SECONDS)


def forget(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if _COOKIE in request.COOKIES:
        response.delete_cookie(_COOKIE, path=request.path)
    return response


def _salt(request: HttpRequest) -> str:
    return f"{request.user.pk} {request.path}"
