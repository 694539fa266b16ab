"""A game's page: its rules, its leaderboard and its tournaments."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from common.errors import Refusal
from common.names import name_key
from common.web import csv_download, named_or_404, page_of
from common.web.links import link_to_share
from games import registry
from games.models import RuleSet
from players import directory
from players.accounts.access import for_trainers, own_game, signed_in
from players.models import RANDOM, Account, Player
from tournaments.models import Standing, Tournament
from tournaments.record import sheets, standings
from tournaments.running import lifecycle, round_robins, unrated

LEADERS_SHOWN = 15


class Place(NamedTuple):
    player: Player
    standing: Standing | None = None
    rank: int | None = None
    near_top: bool = False


@require_safe
def game(request: HttpRequest, name: str) -> HttpResponse:
    return page(request, named_or_404(RuleSet, name), request.GET.getlist("check"))


@require_POST
@for_trainers
def benchmark(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    rule_set = named_or_404(RuleSet, name)
    checked = request.POST.getlist("check")
    try:
        if added := request.POST.get("add", "").strip():
            directory.check_bot(Player.named(added))
            checked.append(added)
    except Refusal as refusal:
        return page(request, rule_set, checked, typed=added, add_error=str(refusal))
    if request.POST.get("do") == "add":
        query = urlencode({"page": request.GET.get("page", 1), "check": checked}, doseq=True)
        return redirect(f"{rule_set.get_absolute_url()}?{query}")
    try:
        with transaction.atomic():
            tournament = round_robins.create_benchmark(rule_set, [*map(Player.named, checked)], account)
            lifecycle.start(tournament, by=account)
    except Refusal as refusal:
        return page(request, rule_set, checked, typed=added, error=str(refusal))
    return redirect(tournament)


@require_POST
@signed_in
def bots_play(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    rule_set = own_game(account, name)
    names = request.POST.getlist("bot")
    try:
        return redirect(unrated.start(rule_set, [*map(Player.named, names)], account))
    except Refusal as refusal:
        return page(request, rule_set, (), unrated_error=str(refusal))


@require_safe
def standings_csv(request: HttpRequest, name: str) -> HttpResponseBase:
    rule_set = named_or_404(RuleSet, name)
    return csv_download(f"{rule_set}-standings.csv", sheets.leaderboard(rule_set))


@require_safe
@for_trainers  # it reads the whole record
def moves_csv(request: HttpRequest, account: Account, name: str) -> HttpResponseBase:
    rule_set = named_or_404(RuleSet, name)
    return csv_download(f"{rule_set}-moves.csv", sheets.moves(rule_set))


def page(request: HttpRequest, rule_set: RuleSet, checked: Sequence[str], **errors: str) -> HttpResponse:
    keys = {name_key(name) for name in checked}
    leaders = standings.leaders(rule_set)
    tops = standings.top_ratings([rule_set.pk])
    always = keys | {name_key(RANDOM)}
    order = list(leaders.values_list("pk", "player__key"))
    shown = page_of(request, order, LEADERS_SHOWN)
    ranks = {pk: rank for rank, (pk, key) in enumerate(order, 1) if key in always or (pk, key) in shown.object_list}
    places = [
        Place(row.player, row, ranks[row.pk], standings.near_top(row, tops)) for row in leaders.filter(pk__in=ranks)
    ]
    # An AI that has studied the game belongs here before it has a rating: this is where it gets one.
    wanted = Q(key__in=always)
    if request.user.is_authenticated:
        wanted |= Q(
            owner=request.user, type=Player.Type.AI, archived=False, standings__game=rule_set, standings__rated=0
        )
    newcomers = Player.objects.filter(wanted).exclude(pk__in=[place.player.pk for place in places]).distinct()
    engine = rule_set.engine
    context = {
        "game": rule_set,
        "link": link_to_share(request, rule_set.get_absolute_url()),
        "copyable": registry.FAMILIES[rule_set.family].designable,
        "places": places + [Place(player) for player in newcomers.order_by("type", "key")],
        "checked": keys,
        "benchmark": {"matches": round_robins.MATCHES, "opening": round_robins.OPENING},
        "unrated": {"matches": unrated.MATCHES, "opening": unrated.OPENING},
        "seated": request.POST.getlist("bot") or ["MCTS-1000", *["MCTS-100"] * (rule_set.rules.players - 1)],
        "page": shown,
        "bots": [
            bot.name for bot in directory.bots().only("name", "type", "algorithm") if not bot.kind.unfit(rule_set)
        ],
        "tournaments": Tournament.objects.filter(sets__game=rule_set, archived=False).distinct().order_by("-pk")[:8],
        "board": engine.board(engine.first_state, None, {}, ""),
        "board_template": engine.board_template,
    }
    return render(request, "tournaments/game.html", context | errors)
