"""The time that a move may take, and losing a match other than by its rules."""

from collections.abc import Mapping
from typing import NamedTuple

from common.errors import Refusal

TIME, ILLEGAL, CRASH = CAUSES = ("time", "illegal", "crash")  # these are stored
MOVE_TIME = 1.0  # in seconds of processor time. It binds agents: the other players count their work instead
LEAST_MOVE_TIME, MOST_MOVE_TIME = 0.001, 60
MOST_SITE_MOVE_TIME = 5  # a move cannot be cut, so it holds a worker that others are waiting for
MOST_REMOTE_MOVE_TIME = 3600  # by the clock; a remote player holds no worker


class Forfeit(Refusal):
    """A player loses its match, by its own fault. `reason` is public; `detail` may quote its code or its output."""

    def __init__(self, cause: str, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason} {detail}".strip())
        self.cause = cause
        self.reason = reason
        self.detail = detail


class Forfeited(NamedTuple):
    """A forfeit, as a match's record has it."""

    seat: int
    cause: str
    reason: str


def kind_of(reason: str) -> str:
    """A reason's first sentence. The others say where it happened, and how long the move took."""
    return reason.partition(". ")[0].removesuffix(".")


def checked_move_time(seconds: float, most: float = MOST_MOVE_TIME) -> float:
    if not LEAST_MOVE_TIME <= seconds <= most:
        raise Refusal(f"The time for a move must be from {LEAST_MOVE_TIME} to {most} seconds, not {seconds:g}.")
    return seconds


def in_words(counts: Mapping[str, int]) -> str:
    """Forfeits by cause, to follow "forfeited"."""
    words = {TIME: "on time", ILLEGAL: "by an illegal move", CRASH: "by a crash"}
    return ", ".join(f"{counts[cause]:,} {words[cause]}" for cause in CAUSES if counts[cause])
