"""The record as tables, for CSV files and JSON."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F

from common.files.sheets import Sheet
from games.models import RuleSet
from games.outcomes import OUTCOME_NAMES
from players.ai.labels import LABELS, NO_LABEL
from players.models import Player
from tournaments.arithmetic.favors import relative_rating
from tournaments.models import Favoritism, Match, Seat
from tournaments.record import standings

_STANDING = ("augmentation", "played", "won", "drawn", "lost", "rated", "mu", "sigma", "rating", "top_burst")
_STATS = ("game", "last_match", *_STANDING, "seconds_a_move", "accuracy", "f1", "long_game", "self_play")
_DEALINGS = ("preference", "win_boost", "draw_boost", "kick_back")
FAVORITISM = ("last_match", "matches", *_DEALINGS, "relative_rating", "favors_owed", "in_default")
_MOVES = ("match", "played", "number", "seat", "player", "move", "seconds", "predicted", "s_score", "outcome")
_PAGE = 500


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


def moves(game: RuleSet) -> Sheet:
    return Sheet(_MOVES, _move_rows(game))


def _move_rows(game: RuleSet) -> Iterator[tuple[Any, ...]]:
    from players.policies.moves import unpack  # loads NumPy, which showing a player does without

    last = 0
    while page := list(Match.objects.filter(game=game, pk__gt=last).order_by("pk")[:_PAGE]):
        seats = Seat.objects.filter(match__in=page).values_list("match", "seat", "standing__player__name", "outcome")
        occupants = {(match, seat): (name, OUTCOME_NAMES[outcome]) for match, seat, name, outcome in seats}
        for match in page:
            last, played = match.pk, match.played.isoformat()
            for number, (move, seat, label, s_score, seconds) in enumerate(unpack(match.moves).tolist(), 1):
                name, outcome = occupants.get((match.pk, seat), (None, None))
                prediction = (None, None) if label == NO_LABEL else (LABELS[label], round(s_score, 6))
                made = game.engine.move_text(move), round(seconds, 9)
                yield match.pk, played, number, seat + 1, name, *made, *prediction, outcome
