"""Keep a form whose session has ended until its sender signs in again, and accept it from nobody else."""

import base64
import hashlib
import json
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from players.models import Account
from redscience.middleware import form_tokens
from redscience.models import KEPT_FOR, KeptForm

KEPT = "kept_form"  # the cookie, and then the field, that names one
MAX_FORMS, MAX_FILE_BYTES = 3, 32 << 20  # for each account; a larger file has to be chosen again


class KeptFormMiddleware(MiddlewareMixin):
    """Check whose form this is, hand the CSRF check a plain token, and give a whole page's form a `fingerprint`."""

    def process_view(self, request: Any, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        route = request.resolver_match.url_name or ""
        if request.method == "GET" and route == "home" and KEPT in request.COOKIES:  # signing in ends here
            return _offer_to_resume(request)
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        if KEPT in request.POST and not _restore(request):
            messages.error(request, "That form is no longer kept. Fill it in again.")
            return redirect("home")
        token = request.POST.get(form_tokens.FIELD, "")
        if len(token) >= form_tokens.LENGTH and not request.htmx:
            request.fingerprint = form_tokens.fingerprint(request)
        token = token or request.META.get("HTTP_X_CSRFTOKEN", "")
        if (owner := form_tokens.drawn_for(token)) is None:
            return None
        if owner != request.user.pk and not route.startswith("sign-"):
            return _keep(request, owner) if hasattr(request, "fingerprint") else _sign_in_again(request)
        # Signing in changes the CSRF cookie. The signature shows that this account's own page sent the form even so.
        request.POST = request.POST.copy()
        request.POST[form_tokens.FIELD] = (
            get_token(request) if owner == request.user.pk else token[: form_tokens.LENGTH]
        )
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


def _keep(request: Any, owner: int) -> HttpResponse:
    account = Account.objects.filter(pk=owner).select_related("player").first()
    if account is None:
        return _sign_in_again(request)
    files = [
        (field, upload.name, base64.b64encode(upload.read()).decode())
        for field, upload in request.FILES.items()
        if sum(each.size for each in request.FILES.values()) <= MAX_FILE_BYTES
    ]
    content = json.dumps([request.POST.urlencode(), files]).encode()
    key = hashlib.sha256(request.fingerprint).hexdigest()
    KeptForm.forget_old()
    KeptForm.objects.get_or_create(
        key=key, account=account, defaults={"address": request.get_full_path(), "content": content}
    )
    older = KeptForm.objects.filter(account=account).order_by("-created").values_list("pk", flat=True)[MAX_FORMS:]
    KeptForm.objects.filter(pk__in=list(older)).delete()
    cause = f"You are now signed in as {request.user.player}" if request.user.pk else "Your session has ended"
    messages.warning(
        request, f"{cause}. Please sign in again as {account.player}. What you sent is kept, and will go on."
    )
    response = redirect_to_login(reverse("home"))
    response.set_cookie(KEPT, key, max_age=KEPT_FOR, secure=request.is_secure(), httponly=True, samesite="Lax")
    return response


def _find(request: HttpRequest, key: str) -> KeptForm | None:
    return KeptForm.objects.filter(pk=key, account=request.user.pk or 0).first() if key.isalnum() else None


def _offer_to_resume(request: HttpRequest) -> HttpResponse | None:
    if (kept := _find(request, request.COOKIES[KEPT])) is None:
        return None
    response = render(request, "common/resume.html", {"kept": kept})
    response.delete_cookie(KEPT, samesite="Lax")
    return response


def _restore(request: Any) -> bool:
    """Make the request the one that was kept."""
    kept = _find(request, request.POST[KEPT])
    if kept is None or kept.address != request.get_full_path():
        return False
    fields, files = json.loads(bytes(kept.content))
    request.POST = QueryDict(fields)
    for field, name, data in files:
        request.FILES[field] = SimpleUploadedFile(name, base64.b64decode(data))
    return True
