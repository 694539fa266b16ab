"""The record as tables, for CSV files and JSON."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import F, QuerySet

from common.errors import Refusal
from common.files.sheets import Sheet
from games.models import RuleSet
from games.outcomes import OUTCOME_NAMES
from players.ai.labels import LABELS, NO_LABEL
from players.models import Player
from tournaments.arithmetic.favors import relative_rating
from tournaments.models import Favoritism, Match, Seat, Set, Tournament
from tournaments.record import standings

_STANDING = ("augmentation", "played", "won", "drawn", "lost", "rated", "mu", "sigma", "rating", "top_burst")
_STATS = ("game", "last_match", *_STANDING, "seconds_a_move", "accuracy", "f1", "long_game", "self_play")
_DEALINGS = ("preference", "win_boost", "draw_boost", "kick_back")
FAVORITISM = ("last_match", "matches", *_DEALINGS, "relative_rating", "favors_owed", "in_default")
_MOVES = ("match", "played", "number", "seat", "player", "move", "seconds", "predicted", "s_score", "outcome")
_PAGE = 500

Occupants = dict[tuple[int, int], tuple[str | None, str]]  # by match and seat: the player's name, and the outcome
_NOBODY = None, None


def stats_rows(player: Player) -> list[dict[str, Any]]:
    return [
        {"game": each.game.name, "last_match": each.last_match.isoformat() if each.last_match else None}
        | {field: getattr(each, field) for field in (*_STANDING, "seconds_a_move", "self_play")}
        | each.figures
        for each in player.standings.select_related("game").order_by("game__key", "augmentation")
    ]


def stats(player: Player) -> Sheet:
    return Sheet(_STATS, ([row[column] for column in _STATS] for row in stats_rows(player)))


def favoritism_figures(pair: Favoritism) -> dict[str, Any]:
    dealings = pair.dealings
    return {
        "last_match": pair.last_match,
        "matches": sum(dealings.outcomes),
        **{field: getattr(dealings, field) for field in _DEALINGS},
        "relative_rating": relative_rating(pair.a.skill, pair.b.skill),
        "favors_owed": dealings.owed,
        "in_default": dealings.in_default,
    }


def favoritism(player: Player) -> Sheet:
    pairs = Favoritism.objects.filter(a__player=player).select_related("a__game", "b__player")
    rows = (
        (p.a.game.name, p.a.augmentation, p.b.player.name, p.b.augmentation, *favoritism_figures(p).values())
        for p in pairs.order_by("a__game__key", "a__augmentation", "b__player__key")
    )
    return Sheet(("game", "augmentation", "opponent", "opponent_augmentation", *FAVORITISM), rows)


def leaderboard(game: RuleSet) -> Sheet:
    rows = (
        (rank, each.player.name, each.owner, *(getattr(each, field) for field in _STANDING), each.player.is_remote)
        for rank, each in enumerate(standings.leaders(game).annotate(owner=F("player__owner__player__name")), 1)
    )
    return Sheet(("rank", "player", "owner", *_STANDING, "remote"), rows)


def moves(game: RuleSet, tournament: Tournament | None = None) -> Sheet:
    """Those of a game, in the whole record or in one tournament."""
    if tournament is None:
        return Sheet((*_MOVES, "game"), _move_rows(game, Match.objects.filter(game=game), "pk"))
    if not (sets := tournament.sets.filter(game=game).select_related("game")):
        raise Refusal(f"{tournament} has no matches of {game}.")
    return _moves_of(sets)


def tournament_moves(tournament: Tournament) -> Sheet:
    return _moves_of(tournament.sets.select_related("game"))


def matches(tournament: Tournament) -> Sheet:
    """A row for each recorded match, set by set. It has no seeds, from which a running tournament's luck follows."""
    sets = list(tournament.sets.select_related("game"))
    seats = max((each.game.rules.players for each in sets), default=0)
    by_seat = [f"{column}_{seat}" for column in ("player", "outcome") for seat in range(1, seats + 1)]
    rows = (row for number, each in enumerate(sets, 1) for row in _match_rows(each, number, seats))
    return Sheet(("match", "played", "set", "game", *by_seat, "ending", "length", "moves"), rows)


def _moves_of(sets: Iterable[Set]) -> Sheet:
    rows = (row for each in sets for row in _move_rows(each.game, each.matches.all(), "number"))
    return Sheet((*_MOVES, "game"), rows)


def _match_rows(of: Set, set_number: int, seats: int) -> Iterator[tuple[Any, ...]]:
    from players.policies.moves import unpack  # loads NumPy, which showing a player does without

    for match, occupants in _with_occupants(of.matches.all(), "number"):
        names, outcomes = zip(*(occupants.get((match.pk, seat), _NOBODY) for seat in range(seats)), strict=True)
        made = shlex.join(map(of.game.engine.move_text, unpack(match.moves)["move"].tolist()))
        where = match.pk, match.played.isoformat(), set_number, of.game.name
        yield *where, *names, *outcomes, match.ending, match.length, made


def _move_rows(game: RuleSet, among: QuerySet[Match], order: str) -> Iterator[tuple[Any, ...]]:
    from players.policies.moves import unpack

    for match, occupants in _with_occupants(among, order):
        played = match.played.isoformat()
        for number, (move, seat, label, s_score, seconds) in enumerate(unpack(match.moves).tolist(), 1):
            name, outcome = occupants.get((match.pk, seat), _NOBODY)
            prediction = (None, None) if label == NO_LABEL else (LABELS[label], round(s_score, 6))
            made = game.engine.move_text(move), round(seconds, 9)
            yield match.pk, played, number, seat + 1, name, *made, *prediction, outcome, game.name


def _with_occupants(among: QuerySet[Match], order: str) -> Iterator[tuple[Match, Occupants]]:
    """Read a page at a time, in the order of a field that is unique and indexed among these matches."""
    last = -1
    while page := list(among.filter(**{f"{order}__gt": last}).order_by(order)[:_PAGE]):
        seats = Seat.objects.filter(match__in=page).values_list("match", "seat", "standing__player__name", "outcome")
        occupants: Occupants = {(match, seat): (name, OUTCOME_NAMES[outcome]) for match, seat, name, outcome in seats}
        yield from ((match, occupants) for match in page)
        last = getattr(page[-1], order)
