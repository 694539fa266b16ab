"""Take a form only from the account that its page was drawn for.

A form that comes after its session has ended is refused, and nothing of it is stored. The browser still holds it, and
sends it again, with its files, when the refusal is reloaded.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from redscience.middleware import form_tokens


class FormOwnerMiddleware(MiddlewareMixin):
    def process_view(self, request: Any, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        """Check whose form this is, note its nonce, and hand the CSRF check a token that it knows."""
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        token = request.POST.get(form_tokens.FIELD, "")
        if len(token) >= form_tokens.LENGTH and not request.htmx:
            request.nonce = form_tokens.nonce(request)
        token = token or request.META.get("HTTP_X_CSRFTOKEN", "")
        owner = form_tokens.drawn_for(token)
        if owner is None:
            return None
        if owner == request.user.pk:
            plain = get_token(request)  # signing in changes the CSRF cookie, but the signature shows whose page it was
        elif (request.resolver_match.url_name or "").startswith("sign-"):
            plain = token[: form_tokens.LENGTH]
        else:
            return _sign_in_again(request)
        request.form_token = token
        request.POST = request.POST.copy()
        request.POST[form_tokens.FIELD] = plain
        return None

    def process_response(self, request: Any, response: HttpResponse) -> HttpResponse:
        """Ask an htmx request to sign in again. A redirect would put the sign-in page inside this one."""
        to_sign_in = response.status_code == 302 and response["Location"].startswith(f"{reverse('sign-in')}?")
        return _sign_in_again(request) if to_sign_in and request.htmx else response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if request.user.is_authenticated and request.path.startswith(reverse("sign-in")):  # its first send signed them in
        return redirect("home")
    return render(request, "403_csrf.html", status=403)


def _sign_in_again(request: HttpRequest) -> HttpResponse:
    return render(request, "common/sign_in_again.html", status=403)
