"""A Fowl Play rule set, and the states that it allows.

A state is written as Neller does: `i` is the mover's score, `j` the opponent's and `k` the turn total; `w` wolves and
`c` chickens have been drawn since the last shuffle, this turn's included.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from common.errors import Refusal
from common.names import quoted, unknown
from games.interface import Rules

STATE_COLUMNS = ("i", "j", "k", "w", "c")
MAX_TURN_STARTS = 12_000_000  # the solver keeps eight bytes for each
MAX_STATES = 600_000_000
MAX_ROW = 8_000_000  # the evaluator keeps sixteen bytes for each state that has one given score
MAX_COUNT = 500


@dataclass(frozen=True)
class FowlRules(Rules):
    family = "fowl"
    goal: int = 50
    chickens: int = 42
    wolves: int = 6
    komi: int = 0  # the second player's head start

    players = 2
    draw_offers = False

    @property
    def winners(self) -> int:
        return 1

    @property
    def longest_turn(self) -> int:
        return min(self.goal, self.chickens)

    @property
    def turn_starts(self) -> tuple[int, int, int, int]:
        """The shape of a table by i, j, w and c."""
        return self.goal, self.goal, self.wolves, self.chickens + 1

    @property
    def card_limit(self) -> int:
        """The most cards in a match, about twenty times the usual. Two players who never hold would go on for ever."""
        return 20 * (self.goal + 10) * (self.chickens + self.wolves) // self.chickens

    @property
    def rollout_moves(self) -> int:  # type: ignore[override]
        return self.card_limit // 4

    @property
    def alert_work(self) -> int:
        return self.move_work

    def record(self) -> dict[str, Any]:
        return asdict(self)

    def summary(self) -> str:
        return f"push your luck to {_some(self.goal, 'point')}, with {self.chickens + self.wolves} cards"

    def words(self) -> list[str]:
        deck = f"{_some(self.chickens, 'chicken')} and {_some(self.wolves, 'wolf', 'wolves')}"
        head_start = [f"The second player starts with {_some(self.komi, 'point')}."] if self.komi else []
        return [
            f"Two players share a deck of {deck}. The first to score {self.goal} wins.",
            *head_start,
            "A turn begins by drawing a card. Each chicken adds 1 to the turn total; then draw again, or hold.",
            "Holding scores the turn total and ends the turn. A player whose hold would win holds.",
            "A wolf ends the turn, and the turn total is lost. After the last wolf, all cards are shuffled again.",
            f"A match that lasts {self.card_limit:,} cards is a draw.",
        ]

    def check_state(self, i: int, j: int, k: int, w: int, c: int) -> None:
        """Refuse a state that these rules cannot bring about."""
        for name, meaning, value, most in (
            ("i", "the mover's score", i, self.goal - 1),
            ("j", "the opponent's score", j, self.goal - 1),
            ("k", "the turn total", k, self.longest_turn),
            ("w", "the wolves drawn since the shuffle", w, self.wolves - 1),
            ("c", "the chickens drawn since the shuffle", c, self.chickens),
        ):
            if not 0 <= value <= most:
                raise Refusal(f"Impossible state: {name}, {meaning}, must be from 0 to {most}, not {value}.")
        if k > c:
            raise Refusal(f"Impossible state: c counts this turn's chickens too, so it cannot be {c} when k is {k}.")
        if i + k > self.goal:
            raise Refusal(f"Impossible state: i + k is {i + k}, but a player holds on reaching {self.goal}.")


STANDARD = FowlRules()


def read_rules(record: Mapping[str, Any]) -> FowlRules:
    given = STANDARD.record()
    for field, value in record.items():
        if field not in given:
            raise unknown("rule", str(field), given)
        least = 0 if field == "komi" else 1
        if type(value) is not int or value < least:
            raise Refusal(f"{field} must be a whole number of at least {least}, not {quoted(str(value))}.")
        if value > MAX_COUNT:
            raise Refusal(f"That game is too large to solve: {field} can be at most {MAX_COUNT}.")
    rules = FowlRules(**given | dict(record))
    if rules.komi >= rules.goal:
        raise Refusal(f"komi must be less than the goal of {rules.goal}, not {rules.komi}.")
    _check_size(rules)
    return rules


def _check_size(rules: FowlRules) -> None:
    turn_starts = rules.goal**2 * rules.wolves * (rules.chickens + 1)
    states = turn_starts * rules.longest_turn
    for count, most, what in (
        (turn_starts, MAX_TURN_STARTS, "ways to start a turn"),
        (states, MAX_STATES, "states"),
        (states // rules.goal, MAX_ROW, "states for each score"),
    ):
        if count > most:
            raise Refusal(
                f"That game is too large to solve: it has up to {count:,} {what}, and the limit is {most:,}. "
                "Lower the goal, or take a smaller deck."
            )


def _some(count: int, one: str, several: str = "") -> str:
    return f"{count} {one if count == 1 else several or one + 's'}"
