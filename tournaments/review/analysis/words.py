"""A review's findings in sentences."""

from collections.abc import Sequence

from games.interface import Game
from tournaments.review.analysis.findings import Finding, Findings, Option

_RESULTS = {0.0: "a loss", 0.5: "a draw", 1.0: "a win"}
LUCK_THAT_DECIDES = 0.15


def points(chance: float) -> str:
    """A part of the chance to win, in percentage points."""
    size = abs(chance) * 100
    if 0 < size < 0.01:
        return "less than 0.01 points"
    figure = f"{size:.2f}" if 0 < size < 1 else f"{size:.1f}" if 0 < size < 10 else f"{size:.0f}"
    return f"{figure} points"


def leading(found: Findings, seats: Sequence[int] | None = None) -> Finding | None:
    """The move to open a review at: the one that lost or, if none did, the costliest. The reader holds these seats."""
    if turning := found.turning(seats) or found.turning():
        return turning
    if found.losers:
        return None
    marked = [each for each in found.moves if each.mark]
    return max(marked, key=lambda each: (each.seat in (seats or ()), each.loss, each.at), default=None)


def headline(found: Findings, game: Game, names: Sequence[str], seats: Sequence[int] | None = None) -> str:
    own = [seat for seat in found.losers if seat in (seats or ())] or found.losers
    if finding := leading(found, seats):
        return f"Move {finding.number} {_effect(found, finding)}; {_remedy(finding, game)}."
    if not found.moves:
        return "Nobody made a move, so there is nothing to review."
    if not own:
        return "The review finds no mistake on any side."
    loser = own[0]
    name = names[own[0]]
    if not found.was_behind(loser):
        return f"No move lost this match: it ended while {name} still had a chance of {found.chances[-1][loser]:.0%}."
    if found.has_luck and found.luck(loser) < -LUCK_THAT_DECIDES:
        return f"Luck decided this match: the review finds no mistake by {name}."
    if all(found.exact) and not any(chances[loser] for chances in found.chances):
        return f"No move lost this match: against such play it was lost from the start for {name}."
    return f"No one move lost this match: the review finds no lasting mistake by {name}."


def verdict(finding: Finding) -> str:
    """What a move did to its player's chance, as a sentence."""
    if finding.proved and finding.before in _RESULTS and finding.after in _RESULTS:
        if finding.loss:
            return f"It turned {_RESULTS[finding.before]} into {_RESULTS[finding.after]}."
        kept = {0.0: "The position was already lost.", 0.5: "It keeps the draw.", 1.0: "It keeps the win."}
        return kept[finding.after]
    if not finding.chosen:
        return "It was the only move."
    if finding.mark and finding.proved:
        return f"It cost {points(finding.loss)} of the chance to win, leaving {finding.after:.1%}."
    if finding.mark:
        return f"It cut the chance to win from about {finding.before:.0%} to {finding.after:.0%}."
    if finding.proved:
        return f"No move was better. It leaves a chance to win of {finding.after:.1%}."
    return f"It leaves a chance to win of about {finding.after:.0%}."


def of_a_try(finding: Finding, option: Option) -> str:
    """What another move would have left, in place of a marked one."""
    if option.move == finding.move:
        return "That is the move that was played."
    if option.exact and option.chance in _RESULTS:
        return f"With best play it leads to {_RESULTS[option.chance]}."
    if option.exact:
        return f"It leaves a chance to win of {option.chance:.2%}, in place of {finding.after:.2%}."
    return f"It leaves a chance to win of about {option.chance:.0%}, in place of {finding.after:.0%}."


def luck_and_skill(found: Findings, seat: int, name: str) -> str:
    luck = found.luck(seat)
    brought = f"Luck {'gave' if luck > 0 else 'cost'} {name} {points(luck)} of the chance to win"
    given = found.given_away(seat)
    return f"{brought}, and choices cost {points(given) if given else 'nothing'}."


def _effect(found: Findings, finding: Finding) -> str:
    if finding.proved and finding.before in _RESULTS and finding.after in _RESULTS:
        return f"turned {_RESULTS[finding.before]} into {_RESULTS[finding.after]}"
    if found.has_luck or finding.seat not in found.losers:
        return f"cost the most, {'' if finding.proved else 'about '}{points(finding.loss)} of the chance to win"
    ended_it = finding.after == 0 and finding is found.moves[-1]
    return "lost the match" if finding.is_fatal or ended_it else "probably lost the match"


def _remedy(finding: Finding, game: Game) -> str:
    assert finding.better is not None
    better = game.move_text(finding.better)
    if finding.proved and finding.before == 1:
        return f"{better} would have won"
    if finding.is_fatal and (finding.before == 0.5 or not finding.proved):
        return f"{better} would have held"
    return f"{better} was better"
