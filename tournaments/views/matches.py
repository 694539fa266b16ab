"""Recorded matches: lists of them, and the replay of one."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from common.web import Form, Suggesting, named_or_404, number_in
from games.models import RuleSet
from games.outcomes import DRAW, LOSE, WIN
from games.position import Position
from players import directory
from players.ai import context as contexts
from players.ai import labels
from players.models import Player
from players.policies.interface import Viewpoint
from players.policies.moves import unpack
from tournaments.models import Favoritism, Match, Seat, Set
from tournaments.playground.views import page
from tournaments.record import history, standings, story
from tournaments.record.results import SEATS

ROWS = 20
OWN_LOOKAHEAD = 600  # at most, for the reasons that an AI gives unasked: they must not slow a step
NOTABLE_SECONDS = 1  # nobody cares how long a quicker move took
_VERDICTS = {
    labels.STRATEGIC: "helped its rating in the long run",
    labels.UNSTRATEGIC: "did not help its rating in the long run",
}
_PREDICTIONS = {
    labels.WIN: "to win",
    labels.UNSTRATEGIC_WIN: "a win that would cost it later",
    labels.LOSE: "to lose",
    labels.STRATEGIC_LOSE: "a loss that would pay off later",
    labels.DRAW: "a draw",
    labels.UNSTRATEGIC_DRAW: "a draw that would cost it later",
}


class AdviserForm(Form):
    ai = forms.CharField(label="Show an AI’s scores", required=False, widget=Suggesting("ais"))
    adviser: Player | None = None

    def __init__(self, game: RuleSet, data: Any) -> None:
        super().__init__(data)
        self.game = game

    def clean(self) -> None:
        with self.blaming("ai"):
            if name := self.cleaned_data.get("ai"):
                directory.check_ready_for(bot := Player.named(name), self.game)
                self.adviser = bot


@require_safe
def of_set(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Set.objects.select_related("tournament", "game"), pk=pk)
    newest = found.matches.filter(number__lt=_before(request)).order_by("-number").values_list("pk", "number")
    return render(request, "tournaments/set_matches.html", {"set": found, **_listing(newest[: ROWS + 1])})


@require_safe
def head_to_head(request: HttpRequest, pk: int) -> HttpResponse:
    pair = get_object_or_404(Favoritism.objects.select_related("a__player", "a__game", "b__player"), pk=pk)
    # Walk the shorter of the two histories. A page's address names a match, which both histories agree on.
    walked, other = sorted((pair.a, pair.b), key=lambda standing: standing.rated)
    before = walked.seats.filter(match=_before(request)).values_list("number", flat=True).first()
    seats = walked.seats.filter(number__lt=before or 2**31 - 1, match__seats__standing=other).order_by("-number")
    outcomes = pair.dealings.outcomes
    context = {"pair": pair, "won": outcomes[WIN], "drawn": outcomes[DRAW], "lost": outcomes[LOSE]}
    return render(
        request, "tournaments/head_to_head.html", context | _listing(seats.values_list("match", "match")[: ROWS + 1])
    )


@require_safe
def of_player(request: HttpRequest, name: str) -> HttpResponse:
    player = named_or_404(Player, name)
    seats = history.latest(player, ROWS + 1, _before(request))
    older = seats[ROWS - 1].match_id if len(seats) > ROWS else None
    return render(request, "tournaments/player_matches.html", {"player": player, "seats": seats[:ROWS], "older": older})


def _before(request: HttpRequest) -> int:
    """Where the last page of a list ended. Paging by that makes a late page cost no more than the first."""
    return min(number_in(request.GET.get("before", "")) or 2**31 - 1, 2**31 - 1)


def _listing(found: Iterable[tuple[int, Any]]) -> dict[str, Any]:
    rows = list(found)
    matches = Match.objects.filter(pk__in=[pk for pk, _ in rows[:ROWS]]).defer("moves").prefetch_related(SEATS)
    return {"matches": matches.order_by("-pk"), "older": rows[ROWS - 1][1] if len(rows) > ROWS else None}


def _own_ai(seat: Seat, game: RuleSet) -> Player | None:
    """The AI in a seat, if it can explain its moves now."""
    player = seat.standing and seat.standing.player
    return player if player and player.is_ai and player.kind.is_ready(game) else None


@require_safe
def replay(request: HttpRequest, pk: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.select_related("game", "set__tournament").prefetch_related(SEATS), pk=pk)
    game = match.game
    engine = match.game.engine
    seats = list(match.seats.all())
    made = unpack(match.moves)
    moves = made["move"].tolist()
    told = story.episodes(engine, moves, made["seat"].tolist())
    place = story.Bookmark.near(told, number_in(request.GET.get("at", "")) or 0)
    position = Position.start(engine).after(moves[: place.at])
    following = moves[place.at : place.at + 1]
    form = AdviserForm(game, request.GET)
    judgements = []
    note = None
    options = []
    explained = []
    if form.is_valid() and form.adviser and position.mover is not None:
        version = form.adviser.kind.version(game)
        policy = form.adviser.kind.policy(game, version)
        note = form.adviser.kind.note(game, version)
        seen = Viewpoint(position, policy, seats[position.mover].context, int(match.played.timestamp()))
        judgements = seen.judgements()
        if policy.has_opinion:
            options = page.options(engine, judgements, next(iter(following), None))
            explained = page.explanation(seen, judgements, following[0] if following else judgements[0].move)
    explainer = (
        None if form.adviser or not following or position.mover is None else _own_ai(seats[position.mover], game)
    )
    if explainer and position.mover is not None:
        policy = explainer.kind.current_policy(game).quicker(OWN_LOOKAHEAD)
        seen = Viewpoint(position, policy, seats[position.mover].context, int(match.played.timestamp()))
        explained = page.explanation(seen, seen.judgements(), following[0])
    verdicts = standings.verdicts_on(
        (seat.standing_id, seat.number) for seat in seats if seat.standing_id and seat.number
    )
    label, seconds = made[["label", "seconds"]][place.back].tolist() if place.number else (labels.NO_LABEL, 0)
    scores = {each.move: each.score for each in judgements}
    last = moves[place.at - 1] if place.at else None
    context = {
        "match": match,
        "game": game,
        "place": place,
        "rule": engine.ending(position.state, made["move"]) if position.over else None,
        "form": form,
        "note": note,
        "options": options,
        "explained": explained,
        "explainer": explainer if explained else None,
        "adviser_kind": form.adviser and form.adviser.bot_kind,
        "ais": [bot.name for bot in directory.bots().exclude(algorithm="") if not bot.kind.unfit(game)],
        "board": engine.board(position.state, last, scores, "".join(map(engine.move_text, following))),
        "board_template": engine.board_template,
        "recent": moves[place.back : place.at],
        "seconds": seconds if seconds >= NOTABLE_SECONDS else None,
        "names": [str(seat.standing.player) if seat.standing else "Guest" for seat in seats],
        "predicted": _PREDICTIONS.get(label),
        "chairs": [
            {
                "seat": seat,
                "name": engine.seat_name(seat.seat),
                "impulses": contexts.impulse_names(seat.context),
                "verdict": _VERDICTS.get(verdicts.get((seat.standing_id or 0, seat.number or 0), labels.NO_VERDICT)),
            }
            for seat in seats
        ],
    }
    return render(request, "tournaments/match.html", context)
