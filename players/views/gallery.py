"""Avatars, and the gallery to choose one from."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from common.seeds import derive
from common.web import named_or_404, number_in
from players import avatars
from players.accounts.access import check_manages, signed_in
from players.models import Account, Player

SHOWN = 32
NUMBERS = 2**30


@signed_in
def gallery(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    player = named_or_404(Player, name)
    if not player.is_human:
        check_manages(request, player.owner_id, player)
    elif not account.owns(player.owner_id):
        raise PermissionDenied(f"Only {player} can choose their picture.")
    if (chosen := number_in(request.POST.get("avatar", ""))) is not None:
        Player.objects.filter(pk=player.pk).update(avatar=chosen % NUMBERS)
        return redirect(player)
    page = number_in(request.GET.get("page", "")) or 0
    context = {
        "player": player,
        "kind": "person" if player.is_human else "robot",
        "numbers": [derive(page, "avatar", place) % NUMBERS for place in range(SHOWN)],
        "next_page": page + 1,
    }
    return render(request, "players/gallery.html", context)


@require_safe
@cache_control(max_age=86_400, public=True)
def avatar(request: HttpRequest, kind: str, number: int) -> HttpResponse:
    if kind not in ("robot", "person"):
        raise Http404("There is no such picture.")
    return HttpResponse((avatars.robot if kind == "robot" else avatars.person)(number), content_type="image/svg+xml")
