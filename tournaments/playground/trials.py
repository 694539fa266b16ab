"""Debating: lines that the adviser plays out for every side. They are kept with the seat, apart from the match."""

from common.errors import Refusal
from games.position import Position
from tournaments.models import Augmentation, LiveSeat
from tournaments.playground import advice
from tournaments.playground.advice import Advice, Trial
from tournaments.playground.table import Stale, Table

KEPT = 8


def here(table: Table, seat: LiveSeat) -> list[Trial]:
    """The trials from the present position, the latest last. That one is open."""
    made = table.moves["move"].tolist()
    return [trial for each in seat.trials if (trial := Trial(*each)).before == made]


def begin(table: Table, seat: LiveSeat, step: int | None, text: str) -> None:
    """Try a move, and select it. A move that has been tried opens as it was left."""
    _check(table, seat, step)
    if not text.strip():
        raise Refusal("Select a move to try.")
    move = table.position.read(text)
    table.select(seat, step, text)
    _play_out(table, seat, next((trial.line for trial in here(table, seat) if trial.line[0] == move), [move]))


def overrule(table: Table, seat: LiveSeat, step: int | None, at: int | None, text: str) -> None:
    """Put another move in place of the one that follows `at` moves of the open trial, and play on from there."""
    line = _open_line(table, seat, step)
    if at is None or not 0 < at <= len(line) or (position := table.position.after(line[:at])).mover is None:
        raise Refusal("No player has a move to overrule at that point of the trial.")
    _play_out(table, seat, [*line[:at], position.read(text)])


def go_on(table: Table, seat: LiveSeat, step: int | None) -> None:
    """Continue a line that was too slow for one request."""
    _play_out(table, seat, _open_line(table, seat, step))


def forget(table: Table, seat: LiveSeat, step: int | None) -> None:
    _check(table, seat, step)
    seat.trials = []
    seat.save(update_fields=["trials"])


def advice_at(table: Table, seat: LiveSeat, position: Position) -> Advice | None:
    """What the adviser makes of a position in a trial; None if that is left to the next request."""
    if not table.may_consult(seat):
        return None
    viewpoint = advice.imagined(seat, position, advice.policy(seat, table.game, table.now), table.now)
    with table.budget.spending():
        return advice.advise(viewpoint, table.number("trial"), seat)


def _check(table: Table, seat: LiveSeat, step: int | None) -> None:
    if seat.augmentation != Augmentation.DEBATING:
        raise Refusal("Trial lines are for Debating.")
    table.check_turn(seat, step)


def _open_line(table: Table, seat: LiveSeat, step: int | None) -> list[int]:
    _check(table, seat, step)
    if not (tried := here(table, seat)):
        raise Stale("No trial is open.")
    return tried[-1].line


def _play_out(table: Table, seat: LiveSeat, start: list[int]) -> None:
    """Play a line to its end, and keep it in place of an earlier one with the same first move."""
    policy, line, before = advice.policy(seat, table.game, table.now), list(start), table.moves["move"].tolist()
    position: Position = table.position.after(line)
    while not (position.over or table.budget.spent):
        # These numbers are not the match's own, or a trial would show which card comes next.
        with table.budget.spending():
            line.append(advice.next_move(seat, position, policy, table.now, table.number(f"trial {len(line)}")))
        position = position.after(line[-1:])
    others = [each for each in seat.trials if (Trial(*each).before, Trial(*each).line[0]) != (before, line[0])]
    seat.trials = [*others, Trial(before, line, position.outcome_codes if position.over else None)][-KEPT:]
    seat.save(update_fields=["trials"])
