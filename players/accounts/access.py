"""Who may do what. A view asks here, and the page shows a control only to those who would be let through."""

import functools
from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse

from common.errors import Refusal
from common.web import named_or_404
from games.models import RuleSet
from players import directory
from players.accounts import account_with_token
from players.models import Account, Player

View = Callable[..., HttpResponseBase]


def account_of(request: HttpRequest) -> Account | None:
    return request.user if isinstance(request.user, Account) else None


def token_of(request: HttpRequest) -> str | None:
    """The API token in the request's Authorization header, if it has one."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret if scheme.lower() in ("bearer", "token") else None


def may_manage(request: HttpRequest, owner_id: int | None) -> bool:
    """Whether the visitor is a Trainer who owns this AI or tournament, or an Admin."""
    account = account_of(request)
    return bool(account and account.is_trainer and account.owns(owner_id))


def may_see_seed(request: HttpRequest, owner_id: int | None, is_over: bool) -> bool:
    """Chance follows from a seed, so until the end it is its owner's alone. What a command began is the Admins'."""
    account = account_of(request)
    return is_over or bool(account and (account.is_admin if owner_id is None else account.pk == owner_id))


def check_manages(request: HttpRequest, owner_id: int | None, name: object) -> None:
    if not may_manage(request, owner_id):
        raise PermissionDenied(f"Only the owner of {name} or an Admin can do that.")


def ai_or_404(name: str) -> Player:
    player = named_or_404(Player, name)
    if not player.is_ai:
        raise Http404(f"{player} is not an AI, and has no curriculum.")
    return player


def own_ai(request: HttpRequest, name: str) -> Player:
    ai = ai_or_404(name)
    check_manages(request, ai.owner_id, ai)
    return ai


def shared_or_403(name: str, account: Account) -> Player:
    try:
        directory.check_shared(ai := ai_or_404(name), account)
    except Refusal as refusal:
        raise PermissionDenied(str(refusal)) from None
    return ai


def own_game(account: Account, name: str) -> RuleSet:
    game = named_or_404(RuleSet, name)
    if not account.owns(game.creator_id):
        raise PermissionDenied(f"Only the maker of {game} or an Admin can do that.")
    return game


def _guard(allowed: Callable[[Account], bool], reason: str) -> Callable[[View], View]:
    """A decorator. The view gets the account after the request. An API token serves for reading, as in downloads."""

    def decorate(view: View) -> View:
        @functools.wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if request.method in ("GET", "HEAD") and (token := token_of(request)) is not None:
                try:
                    request.user = account_with_token(token)
                except Refusal as refusal:
                    return JsonResponse({"detail": str(refusal)}, status=401, headers={"WWW-Authenticate": "Bearer"})
            account = account_of(request)
            if account is None:
                return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
            if not allowed(account):
                raise PermissionDenied(reason)
            return view(request, account, *args, **kwargs)

        return guarded

    return decorate


signed_in = _guard(lambda account: True, "")
for_trainers = _guard(lambda account: account.is_trainer, "That is for Trainers. An Admin can make you one.")
for_admins = _guard(lambda account: account.is_admin, "That is for Admins.")
