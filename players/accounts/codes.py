"""Signing in with a one-time code, sent by email."""

import logging
import secrets
from datetime import timedelta

from django.core.mail import send_mail
from django.db.models import F, Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from common.errors import Refusal
from common.web import rate_limits
from players.accounts import checked_email, end_links, enrol, sign_up_is_open
from players.models import Account, SignInCode

MINUTES = 10  # a code lasts this long, and the limits below are for this long
MAX_TRIES = 5
MAX_FOR_AN_EMAIL = 5
MAX_FROM_A_NETWORK_ADDRESS = 300  # a class of 100 behind one router

log = logging.getLogger(__name__)


def send_code(email: str, network_address: str) -> str:
    """Send a code, and return the email address as it is stored."""
    email = checked_email(email)
    _check_welcome(email)
    limits = {f"codes for {email}": MAX_FOR_AN_EMAIL, f"codes from {network_address}": MAX_FROM_A_NETWORK_ADDRESS}
    for what, limit in limits.items():
        if rate_limits.wait_for(what, limit, 60 * MINUTES):
            raise Refusal(f"Too many codes were asked for. Try again in {MINUTES} minutes.")
    SignInCode.objects.exclude(_recent()).delete()
    code = f"{secrets.randbelow(10**8):08}"
    stored = SignInCode.objects.create(email=email, digest=_digest(email, code))
    try:
        send_mail("Your redscience code", f"Your sign-in code is {code}. It lasts {MINUTES} minutes.", None, [email])
    except (OSError, UnicodeError) as error:
        stored.delete()  # or it would replace a code that did arrive
        for what in limits:
            rate_limits.take_back(what)
        log.error("Could not send a sign-in code: %s: %s", type(error).__name__, error)
        raise Refusal("The mail server did not take the code. Try again, or ask an Admin for a link.") from None
    return email


def redeem_code(email: str, code: str) -> Account:
    """The account that the newest code for an address signs in to. A new address becomes a Creator."""
    sent = SignInCode.objects.filter(_recent(), email=email).last()
    open_code = SignInCode.objects.filter(pk=sent.pk if sent else 0, tries__lt=MAX_TRIES)
    if sent is None or not open_code.update(tries=F("tries") + 1):
        raise Refusal("That code is used up or has expired. Ask for a new one.")
    if not constant_time_compare(sent.digest, _digest(email, "".join(code.split()))):
        raise Refusal("That is not the code that we sent.")
    _check_welcome(email)
    SignInCode.objects.filter(email=email).delete()
    account, _ = enrol(email)
    end_links(account)
    return account


def _recent() -> Q:
    """Bounded on both sides, in case the clock has been set back."""
    now = timezone.now()
    life = timedelta(minutes=MINUTES)
    return Q(created__range=(now - life, now + life))


def _check_welcome(email: str) -> None:
    if not sign_up_is_open() and not Account.objects.filter(email=email).exists():
        raise Refusal("This site takes no new addresses. Ask an Admin to enrol you.")


def _digest(email: str, code: str) -> str:
    return salted_hmac("sign-in code", f"{email} {code}", algorithm="sha256").hexdigest()
