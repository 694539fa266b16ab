"""A game file as a rule set. Its record is its text."""

import ast
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from common import near_misses
from common.errors import Refusal
from common.names import printable
from games.authored.language import syntax
from games.authored.language.mistakes import Mistake, Mistaken
from games.authored.language.program import Program, walk
from games.authored.language.reading import read
from games.interface import Rules

if TYPE_CHECKING:
    from games.authored.translation.machine import Machine
    from games.authored.trials import Costs

SOURCE = "source"
_SUMMARY = 200  # characters
_STEPS_A_WORK, _PLAIN_STEPS_A_WORK = 10, 2  # a unit of work is about a nanosecond
_SEARCH_SHARE_OF_A_MATCH = 5
_WALKABLE_BITS = 64  # a game whose fields hold more is not worth counting the positions of


@dataclass(frozen=True)
class AuthoredRules(Rules):
    """Describing it needs only the reader. What a move costs is measured, so that compiles it."""

    source: str
    family = "python"
    draw_offers = False

    @cached_property
    def program(self) -> Program:
        return read(self.source)

    @property
    def machine(self) -> "Machine":
        from games.authored.translation.machine import machine_of  # it loads LLVM

        return machine_of(self.source)

    @cached_property
    def _costs(self) -> "Costs":
        from games.authored import trials

        return trials.costs(self.machine)

    @property
    def players(self) -> int:  # type: ignore[override]
        return self.program.players

    @property
    def winners(self) -> int:
        return 1

    @property
    def move_work(self) -> int:  # type: ignore[override]
        return 25 + self._costs.steps // (_STEPS_A_WORK if self.machine.is_optimised else _PLAIN_STEPS_A_WORK)

    @property
    def allowed_steps(self) -> int:
        """For a move of a playout, before the playout counts as a longer one."""
        return 1_000 + 4 * self._costs.steps

    @property
    def rollout_moves(self) -> int:  # type: ignore[override]
        return self._costs.long_match

    @cached_property
    def alert_work(self) -> int:
        from games.authored import trials

        trying = self.move_work // 2 + self.machine.size // 4
        return self.move_work + math.ceil(trials.seen(self.machine).choices * trying)

    @property
    def practice_opening(self) -> int:  # type: ignore[override]
        return min(Rules.practice_opening, self.rollout_moves // 2)

    @property
    def search_share(self) -> float:  # type: ignore[override]
        """In a long match it must be small, or the outcome would take many generations to reach the early moves."""
        return min(Rules.search_share, _SEARCH_SHARE_OF_A_MATCH / self.rollout_moves)

    def record(self) -> dict[str, Any]:
        return {SOURCE: self.source}

    def summary(self) -> str:
        first = printable(self.program.docstring.partition("\n")[0]).strip()
        return (first.removesuffix(".") or f"{self.program.name}, for {self.players} players")[:_SUMMARY]

    def words(self) -> list[str]:
        first, _, rest = self.program.docstring.partition("\n")
        paragraphs = (printable(" ".join(each.split())) for each in (first, *re.split(r"\n\s*\n", rest)))
        sentences = [f"{each}." if each[-1].isalnum() else each for each in paragraphs if each]
        return [*sentences, f"A match that lasts {self.program.longest:,} moves is a draw."]

    def file_text(self) -> str:
        return self.source

    def try_out(self) -> None:
        from games.authored import trials

        trials.try_out(self.machine)

    def why_not_walkable(self) -> str | None:
        return self._why_not_walkable

    @cached_property
    def _why_not_walkable(self) -> str | None:
        program = self.program
        used = {node.attr for node in walk(program.tree) if isinstance(node, ast.Attribute)}
        if used & ({"roll", "draw"} - {*program.fields, *program.methods, *program.attributes}):
            return "the game has chance"
        bits = sum(each.size * math.log2(each.high - each.low + 1) for each in program.fields.values())
        if bits > _WALKABLE_BITS or any(each.high >= 2**15 for each in program.fields.values()):
            return "the game has too many positions"
        from games.authored.bots import solution  # it loads Numba

        return None if solution.is_small(self.machine, self.move_work) else "the game has too many positions"

    def why_not_solvable(self) -> str | None:
        if self.players != 2:
            return "it plays only games for two, in which one's win is the other's loss"
        return self.why_not_walkable()


def read_rules(record: Mapping[str, Any]) -> AuthoredRules:
    near_misses.check_keys(record, [SOURCE])
    if not isinstance(record.get(SOURCE), str):
        raise Refusal(f'The rules of a game in Python are its file\'s text, as "{SOURCE}".')
    rules = AuthoredRules(syntax.tidied(record[SOURCE]))
    read(rules.source)
    return rules


def mistakes_in(text: str) -> list[Mistake]:
    """All that saving would refuse a file for, each with its line. None of the text is run as Python."""
    try:
        read_rules({SOURCE: text}).try_out()
    except Mistaken as refusal:
        return refusal.mistakes
    return []
