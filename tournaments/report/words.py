"""A report in plain sentences, each with its uncertainty."""

from collections.abc import Iterator

from common.wording import counted
from games.interface import Game
from games.position import Position
from tournaments.report import stock
from tournaments.report.findings import SLIGHT_GAIN, Estimate, Findings, added, differ, length
from tournaments.report.probes import AT_RANDOM

SEATS = ("first", "second", "third", "fourth")
_SOLVED = {"first": "the first player wins", "second": "the second player wins", "draw": "it is a draw"}


def sentences(found: Findings, game: Game) -> list[str]:
    solved = [f"It is solved: with best play, {_SOLVED[found.solved]}."] if found.solved else []
    return [*solved, *_fairness(found), _length(found), *_depth(found), *_openings(found, game)]


def players(skill: int) -> str:
    return "random players" if skill == AT_RANDOM else f"searches of {skill:,} simulations a move"


def _share(estimate: Estimate) -> str:
    return f"{estimate.value:.0%} ({estimate.low * 100:.0f}–{estimate.high:.0%})"


def _elo(estimate: Estimate) -> str:
    return f"{estimate.value:z,.0f} ± {estimate.margin:,.0f} Elo".replace("-", "−")


def _fairness(found: Findings) -> Iterator[str]:
    scores, top = found.scores, found.top
    among = f"{counted(top.matches, 'match')} between {players(top.skill)}"
    if (best := found.favoured_seat) is not None:
        yield f"It favours the {SEATS[best]} seat, which scores {_share(scores[best])} in {among}."
    else:
        yield f"No seat is clearly favoured: the first scores {_share(scores[0])} in {among}."
    if found.draws.value:
        yield f"Of those, {_share(found.draws)} are drawn."
    else:
        yield f"None of those is drawn, so draws are under {found.draws.high:.1%} of matches."


def _length(found: Findings) -> str:
    moves = length(found.top)
    random = found.fairness[0]
    said = f"A match lasts about {moves.value:.1f} ± {moves.margin:.1f} moves"
    at_random = f" ({length(random).value:.0f} at random)" if random is not found.top else ""
    return f"{said}{at_random}, with {found.figures()['choices']:.0f} to choose from in an average turn."


def _depth(found: Findings) -> Iterator[str]:
    if not found.ladder:
        yield "Its matches are too slow to search within a report's budget, so its depth is not known."
        return
    skills = [rung.skill for rung in found.ladder]
    gains = found.gains
    last = added(gains[-2:])
    rungs = len(gains[-2:])
    lately = f"from {skills[-rungs] // 2:,} to {skills[-1]:,} simulations a move, a search gains {_elo(last)}"
    if found.levels_off:
        enough = next(skill for at, skill in enumerate(skills, 1) if added(gains[at:]).value < SLIGHT_GAIN)
        yield f"It is shallow: thinking stops paying at about {enough:,} simulations, and {lately}."
    elif last.low > 0:
        yield f"Thinking keeps paying: {lately}."
    else:
        yield f"Whether more thinking would pay is not clear: {lately}."
    depth = _elo(found.depth) if found.levels_off else f"at least {_elo(found.depth)}"
    beside = " and ".join(_beside_the_stock_games(found))
    yield f"Its depth, from random play to the strongest search, is {depth}{f', {beside}' if beside else ''}."


def _beside_the_stock_games(found: Findings) -> Iterator[str]:
    """A game is called the shallower of two only if its depth is known in full, and is no mere lower bound."""
    others = sorted(stock.others(found).items(), key=lambda item: item[1]["depth"])
    shallower = [(name, row["depth"]) for name, row in others if row["levels_off"] and row["depth"] < found.depth.low]
    deeper = [(name, row["depth"]) for name, row in others if found.levels_off and row["depth"] > found.depth.high]
    for name, depth in shallower[-1:]:
        yield f"above {name}'s {depth:,}"
    for name, depth in deeper[:1]:
        yield f"below {name}'s {depth:,}"


def opening_position(found: Findings, game: Game) -> Position:
    return Position.start(game).after([move for move, _ in found.measured.lead_in])


def _openings(found: Findings, game: Game) -> Iterator[str]:
    if not found.openings:
        return
    (best, high), *_, (worst, low) = found.first_moves()
    where = "From one random start, the" if found.measured.chance and found.measured.lead_in else "The"
    if differ(found.openings.outcomes):
        compared = f"{game.move_text(best)} scores {_share(high)}, and {game.move_text(worst)} {_share(low)}"
        yield f"{where} first move matters: between {players(found.openings.skill)}, {compared}."
    else:
        spread = f"from {low.value:.0%} to {high.value:.0%}"
        yield f"{where} first moves cannot be told apart: their scores, {spread}, may differ by chance alone."
