"""Accounts, and the tokens that stand for them."""

import contextlib
import hashlib
import re
import secrets
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import PROTECT, ManyToOneRel, ProtectedError, Q
from django.urls import reverse
from django.utils import timezone

from common.errors import Refusal
from common.names import MAX_NAME, checked_name, printable, quoted
from players.directory import create_player
from players.models import Account, Player, SignInCode, SiteSettings, Token

FIRST_ADMIN = "admin@localhost"
LINK_LIFE = timedelta(days=7)
SIGNING_IN = "signing_in"  # in a session: the address that a code was sent to, and the page to go on to


def checked_email(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email if len(email) <= 254 and printable(email) == email else "")
    except ValidationError:
        raise Refusal(f"{quoted(email)} is not an email address.") from None
    return email


@transaction.atomic
def enrol(email: str, name: str | None = None, role: str | None = None) -> tuple[Account, bool]:
    """Create an account or update one. Also says whether it is new."""
    email = checked_email(email)
    account = Account.objects.select_for_update().filter(email=email).first()
    if new := account is None:
        # Names are public and addresses are not, so a default name says nothing of the address.
        player = create_player(Player.free_name("Player", "-") if name is None else name, Player.Type.HUMAN)
        account = Account(email=email, player=player)
        account.set_unusable_password()
    assert account is not None
    account.role = role or account.role
    account.save()
    account.player.owner = account
    account.player.name = account.player.name if name is None else checked_name(name)
    account.player.save()
    return account, new


@transaction.atomic
def change_role(account: Account, role: str, by: Account) -> None:
    if role not in Account.Role.values:
        raise Refusal(f"A role is one of {', '.join(Account.Role.values)}; not {quoted(role)}.")
    if account == by and role != Account.Role.ADMIN:
        raise Refusal("You cannot give up your own Admin role. Another Admin can take it from you.")
    Account.objects.filter(pk=account.pk).update(role=role)


@transaction.atomic
def remove(account: Account, by: Account) -> None:
    """Delete an account. What it made passes to the Admin, and its players stay, archived, if they have a record."""
    if account == by:
        raise Refusal("You cannot remove yourself. Another Admin can.")
    humans = [player.pk for player in account.humans()]
    Player.objects.filter(pk__in=humans).update(owner=None, archived=True)
    for owned in Account._meta.get_fields(include_hidden=True):
        if isinstance(owned, ManyToOneRel) and owned.on_delete is PROTECT:
            owned.field.model._default_manager.filter(**{owned.field.name: account}).update(**{owned.field.name: by})
    SignInCode.objects.filter(email=account.email).delete()
    _end_sessions(account)
    Account.objects.filter(pk=account.pk).delete()
    for pk in humans:
        with contextlib.suppress(ProtectedError):
            Player.objects.filter(pk=pk).delete()


def _end_sessions(account: Account) -> None:
    """End their sessions, and any in which a code was asked for, since that holds the address."""
    theirs = []
    for session in Session.objects.iterator():
        stored = session.get_decoded()
        if stored.get(SESSION_KEY) == str(account.pk) or account.email in stored.get(SIGNING_IN, ()):
            theirs.append(session.pk)
    Session.objects.filter(pk__in=theirs).delete()


def set_sign_up(is_open: bool) -> None:
    row = SiteSettings(pk=1, open=is_open)
    SiteSettings.objects.bulk_create([row], update_conflicts=True, unique_fields=["id"], update_fields=["open"])


def sign_up_is_open() -> bool:
    return not SiteSettings.objects.filter(open=False).exists()


def account_named(name: str) -> Account:
    """The account with this address, or whose player has this name."""
    if account := Account.objects.filter(email=printable(name).strip().lower()).first():
        return account
    if re.fullmatch(r".+@.+", name) and not Player.objects.filter(name__iexact=printable(name)).exists():
        raise Refusal(f"No user has the address {quoted(name)}. Create one with: redscience user EMAIL --name NAME")
    player = Player.named(name)
    if not player.is_human or player.owner is None:
        raise Refusal(f"{player} is not a user.")
    return player.owner


def unclaimed_admin() -> Account | None:
    """An Admin to offer a sign-in link for, as long as none has ever signed in."""
    admins = Account.objects.filter(role=Account.Role.ADMIN).order_by("pk")
    if admins.exclude(last_login=None).exists():
        return None
    return admins.first() or enrol(FIRST_ADMIN, Player.free_name("Admin", "-", MAX_NAME), Account.Role.ADMIN)[0]


def issue_token(account: Account, purpose: Token.Purpose = Token.Purpose.API, label: str = "") -> str:
    secret = secrets.token_hex(20)  # no leading dash for a command line to mistake
    Token.objects.create(account=account, purpose=purpose, label=label, digest=_digest(secret))
    return secret


def account_with_token(secret: str) -> Account:
    try:
        return Account.objects.get(tokens__purpose=Token.Purpose.API, tokens__digest=_digest(secret))
    except Account.DoesNotExist:
        raise Refusal("That token is not valid. Get one on your account page, or with: redscience token NAME") from None


def trainer_with_token(secret: str) -> Account:
    account = account_with_token(secret)
    if not account.is_trainer:
        raise Refusal(f"That token is {account.player}'s, a Creator; this needs a Trainer's or an Admin's.")
    return account


@transaction.atomic
def sign_in_path(account: Account) -> str:
    """A new link, which ends the account's earlier ones."""
    Account.objects.select_for_update().get(pk=account.pk)
    account.tokens.filter(purpose=Token.Purpose.LINK).delete()
    return reverse("sign-in-link", args=[issue_token(account, Token.Purpose.LINK)])


def end_links(account: Account) -> None:
    """Call this as someone signs in. Once the site has a real Admin, the link that `serve` printed ends too."""
    ended = Q(account=account)
    if account.is_admin:
        ended |= Q(account__email=FIRST_ADMIN, account__last_login=None)
    Token.objects.filter(ended, purpose=Token.Purpose.LINK).delete()


def redeem_link(secret: str) -> Account:
    links = Token.objects.filter(purpose=Token.Purpose.LINK, created__gt=timezone.now() - LINK_LIFE)
    token = links.filter(digest=_digest(secret)).select_related("account").first()
    if token is None or not token.delete()[0]:
        raise Refusal(
            "That sign-in link has been used, has expired or was replaced by a newer one. Ask for a code instead."
        )
    end_links(token.account)
    return token.account


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()
