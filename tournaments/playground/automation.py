"""The threshold above which an adviser's proposal plays itself.

The server makes one such move a request, and the page asks for the next after a moment. That leaves room to interrupt.
"""

from collections.abc import Iterable
from typing import Any

from common.errors import Refusal
from common.names import quoted
from tournaments.models import LiveSeat, Threshold
from tournaments.playground.match import PlaygroundMatch, Stale


def threshold(match: PlaygroundMatch, seat: LiveSeat) -> float | None:
    if not seat.sees_scores:
        return None
    return Threshold.objects.filter(**_whose(match, seat)).values_list("score", flat=True).first()


def check_has_threshold(seat: LiveSeat) -> None:
    if not seat.sees_scores:
        raise Refusal("A threshold is for Reviewing and Debating.")


def set_threshold(match: PlaygroundMatch, seat: LiveSeat, text: str) -> None:
    """Set the seat's threshold from what was typed. A blank turns it off."""
    check_has_threshold(seat)
    if text.strip():
        Threshold.objects.update_or_create(**_whose(match, seat), defaults={"score": _score(text)})
    else:
        Threshold.objects.filter(**_whose(match, seat)).delete()
    resume(seat)


def is_due(match: PlaygroundMatch, seat: LiveSeat, above: float | None) -> bool:
    """Whether the proposal is about to play itself. Touching the board holds it back for that move."""
    if above is None or match.chooser is not seat or seat.paused or match.pick_of(seat) is not None:
        return False
    return match.advice_for(seat).proposal.score > above


def play_proposal(match: PlaygroundMatch, seat: LiveSeat, step: int | None) -> None:
    match.check_turn(seat, step)
    if not is_due(match, seat, threshold(match, seat)):
        raise Stale("The proposal is waiting for you.")
    match.move(seat, step, match.game.engine.move_text(match.advice_for(seat).proposal.move))


def pause(seats: Iterable[LiveSeat]) -> None:
    """Interrupt automatic moves. It names no step, so it holds whichever move it arrives at."""
    for seat in seats:
        seat.paused = True
        seat.save(update_fields=["paused"])


def resume(seat: LiveSeat) -> None:
    seat.paused = False
    seat.picked_at = None
    seat.save(update_fields=["paused", "picked_at"])


def _whose(match: PlaygroundMatch, seat: LiveSeat) -> dict[str, Any]:
    return {"holder": seat.holder, "adviser": seat.adviser, "game": match.game}


def _score(text: str) -> float:
    try:
        if -1 <= (score := float(text.replace(",", ".").replace("−", "-"))) <= 1:
            return score
    except ValueError:
        pass
    raise Refusal(f"A threshold is a number from −1 to 1, not {quoted(text)}.")
