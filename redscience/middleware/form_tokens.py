"""The token in every form. It is Django's CSRF token, followed on a signed-in page by a signature and the account's id.

Django masks the token afresh for each page that it draws, so a token tells which page a form was on, and for whom.
"""

import hashlib
import re
from typing import Any

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.functional import SimpleLazyObject

FIELD = "csrfmiddlewaretoken"
LENGTH = 64  # of Django's part
_SIGNED = re.compile(rf"([A-Za-z0-9]{{{LENGTH}}})[0-9a-f]{{32}}([0-9]{{1,18}})")


def context(request: HttpRequest) -> dict[str, Any]:
    """A context processor, which takes the place of Django's own."""

    def token() -> str:
        account = getattr(getattr(request, "user", None), "pk", None)
        return _signed(get_token(request), account) if account else get_token(request)

    return {"csrf_token": SimpleLazyObject(token)}


def drawn_for(token: str) -> int | None:
    """The id of the account that this site gave the token to. None for a guest's token, or a forged one."""
    parts = _SIGNED.fullmatch(token)
    return int(parts[2]) if parts and constant_time_compare(token, _signed(parts[1], int(parts[2]))) else None


def nonce(request: HttpRequest) -> str:
    """What tells one send from another. It is the same only if one page sends the same fields and files again."""
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append((field, digest.hexdigest()))
    sent = request.get_full_path(), sorted(request.POST.lists()), files
    return hashlib.sha256(ascii(sent).encode()).hexdigest()


def _signed(token: str, account: int) -> str:
    signature = salted_hmac("form token", f"{token}{account}", algorithm="sha256").hexdigest()[:32]
    return f"{token}{signature}{account}"
