"""Debating: lines that the adviser plays out for every side. They are kept with the seat, apart from the match."""

from common.errors import Refusal
from games.position import Position
from tournaments.models import Augmentation, LiveSeat
from tournaments.playground import advice
from tournaments.playground.advice import Advice, Trial
from tournaments.playground.match import PlaygroundMatch, Stale, whole_move

KEPT = 8


def here(match: PlaygroundMatch, seat: LiveSeat) -> list[Trial]:
    """The trials from the present position, the latest last. That one is open."""
    made = match.moves["move"].tolist()
    return [trial for each in seat.trials if (trial := Trial(*each)).before == made]


def begin(match: PlaygroundMatch, seat: LiveSeat, step: int | None, text: str) -> None:
    """Try a move. One that has been tried opens as it was left.

    It is no longer selected, since a selection is played in the match when the time runs out.
    """
    _check(match, seat, step)
    if not text.strip():
        raise Refusal("Select a move to try.")
    move = match.position.read(text)
    if whole_move(match.position, match.pick_of(seat)) in (move, None):
        match.select(seat, step, "")
    _play_out(match, seat, next((trial.line for trial in here(match, seat) if trial.line[0] == move), [move]))


def overrule(match: PlaygroundMatch, seat: LiveSeat, step: int | None, at: int | None, text: str) -> None:
    """Put another move in place of the one that follows `at` moves of the open trial, and play on from there."""
    line = _open_line(match, seat, step)
    if at is None or not 0 < at <= len(line) or (position := match.position.after(line[:at])).mover is None:
        raise Refusal("No player has a move to overrule at that point of the trial.")
    _play_out(match, seat, [*line[:at], position.read(text)])


def go_on(match: PlaygroundMatch, seat: LiveSeat, step: int | None) -> None:
    """Continue a line that was too slow for one request."""
    _play_out(match, seat, _open_line(match, seat, step))


def forget(match: PlaygroundMatch, seat: LiveSeat, step: int | None) -> None:
    _check(match, seat, step)
    seat.trials = []
    seat.save(update_fields=["trials"])


def advice_at(match: PlaygroundMatch, seat: LiveSeat, position: Position) -> Advice | None:
    """What the adviser makes of a position in a trial; None if that is left to the next request."""
    if not match.may_consult(seat):
        return None
    viewpoint = advice.imagined(seat, position, advice.policy(seat, match.game, match.now), match.now)
    with match.budget.spending():
        return advice.advise(viewpoint, match.number("trial"), seat)


def _check(match: PlaygroundMatch, seat: LiveSeat, step: int | None) -> None:
    if seat.augmentation != Augmentation.DEBATING:
        raise Refusal("Trial lines are for Debating.")
    match.check_turn(seat, step)


def _open_line(match: PlaygroundMatch, seat: LiveSeat, step: int | None) -> list[int]:
    _check(match, seat, step)
    if not (tried := here(match, seat)):
        raise Stale("No trial is open.")
    return tried[-1].line


def _play_out(match: PlaygroundMatch, seat: LiveSeat, start: list[int]) -> None:
    """Play a line to its end, and keep it in place of an earlier one with the same first move."""
    policy = advice.policy(seat, match.game, match.now)
    line = list(start)
    before = match.moves["move"].tolist()
    position: Position = match.position.after(line)
    while not (position.over or match.budget.spent):
        # These numbers are not the match's own, or a trial would show which card comes next.
        with match.budget.spending():
            line.append(advice.next_move(seat, position, policy, match.now, match.number(f"trial {len(line)}")))
        position = position.after(line[-1:])
    others = [each for each in seat.trials if (Trial(*each).before, Trial(*each).line[0]) != (before, line[0])]
    seat.trials = [*others, Trial(before, line, position.outcome_codes if position.over else None)][-KEPT:]
    seat.save(update_fields=["trials"])
