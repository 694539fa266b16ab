"""Running a game file under Python itself, for its author and for the tests of the translation. No site calls this.

The file's operators are wrapped, so that a negative index and a number past 64 bits are faults here too.
"""

import __future__

import ast
import builtins
import random
from collections.abc import Callable, Iterable
from typing import Any

from common.errors import Refusal
from common.names import quoted
from games.authored.authoring import Cells, Table
from games.authored.language import arithmetic, limits
from games.authored.language.notation import Notation, Part, objection_to_word, text_of
from games.authored.language.program import Program
from games.authored.language.reading import read
from games.outcomes import DRAW, OUTCOME_NAMES

ROUNDS = 5_000_000  # of all `while` loops in one call


class _Checked:
    """The right side of an operator. Python asks it to do the operation, as numbers and tuples do not know it."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[_Checked, Any], Any]:
    return lambda right, left: arithmetic.calculate(function, left, right.value)


for _function in arithmetic.OPERATORS.values():
    setattr(_Checked, f"__r{_function.__name__.rstrip('_')}__", _reflected(_function))


def _call(name: str, node: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [node], []), node)


class _Checks(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        node.right = _call("__checked__", node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        node.value = _call("__checked__", node.value)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        return _call("__fitting__", node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.slice, ast.Slice):
            node.slice = _call("__from_zero__", node.slice)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        node.test = _call("__round__", node.test)
        return node


class PythonMatch:
    """A match that Python itself plays. A fault is raised as Python's own exception, from the line that has it."""

    def __init__(self, program: Program, chance: Callable[[dict[int, int]], int], path: str = "game") -> None:
        self._program = program
        self._notation = Notation(program)
        self._chance = chance
        self._table = Table(self._event)
        self._rounds = self._events = self._made = 0
        self.history: list[str] = []
        self.rules = self._load(path)(self._table)
        self._run(self.rules.setup)

    def _load(self, path: str) -> type:
        tree = ast.fix_missing_locations(_Checks().visit(ast.parse(self._program.source)))
        checked = {
            "__checked__": _Checked,
            "__fitting__": arithmetic.fitting,
            "__from_zero__": arithmetic.from_zero,
            "__round__": self._round,
            "sum": arithmetic.total,
            "abs": lambda number: arithmetic.fitting(abs(number)),
            "divmod": lambda number, divisor: tuple(map(arithmetic.fitting, divmod(number, divisor))),
        }
        names: dict[str, Any] = {"__name__": "game", "__builtins__": vars(builtins) | checked}
        exec(compile(tree, path, "exec", __future__.annotations.compiler_flag), names)
        return names[self._program.name]

    def _round(self, condition: Any) -> Any:
        self._rounds += 1
        if self._rounds > ROUNDS:
            raise TimeoutError("this loop does not end")
        return condition

    def _event(self, weights: dict[int, int]) -> int:
        self._events += 1
        if self._events > limits.EVENTS_A_MOVE:
            raise TimeoutError(f"one move has more than {limits.EVENTS_A_MOVE} rolls and draws")
        event = self._chance(weights)
        self.history.append(str(event))
        return event

    def _run(self, method: Callable[..., None], *parts: Part) -> None:
        table = self._table
        self._rounds = self._events = 0
        method(*parts)
        if table.outcomes is None and self._made >= self._program.longest:
            table.outcomes = [DRAW] * self._program.players
        if table.outcomes is None:
            table.mover = table.next
            table.next = (table.mover + 1) % self._program.players

    @property
    def mover(self) -> int | None:
        return None if self._table.outcomes else self._table.mover

    @property
    def outcomes(self) -> list[str] | None:
        return [OUTCOME_NAMES[each] for each in self._table.outcomes] if self._table.outcomes else None

    @property
    def scores(self) -> list[int] | None:
        return self._table.scores

    @property
    def view(self) -> dict[str, Any]:
        fields = {name: getattr(self.rules, name) for name in self._program.fields}
        return {name: each.plain() if isinstance(each, Cells) else each for name, each in fields.items()}

    def legal(self) -> dict[str, tuple[Part, ...]]:
        """Each legal move's parts, by its text."""
        found: dict[str, tuple[Part, ...]] = {}
        self._rounds = 0
        moves = self.rules.moves()
        for move in moves:
            try:
                parts = self._parts(move)
                if text_of(parts) in found:
                    raise ValueError(f"the move {text_of(parts)} is yielded twice")
            except (TypeError, ValueError) as error:
                moves.throw(error)  # so that it comes from the `yield`
            found[text_of(parts)] = parts
        if not found:
            raise ValueError("the seat to move has no legal move")
        return found

    def _parts(self, move: Any) -> tuple[Part, ...]:
        parts = move if isinstance(move, tuple) else (move,)
        names = self._program.parts
        lacking = {*names[len(parts) :]} - self._program.methods["play"].defaults.keys()
        if lacking or not 0 < len(parts) <= len(names):
            raise TypeError(f"`play` cannot take a move of {len(parts)} parts")
        for place, part in enumerate(parts):
            if isinstance(part, str):
                if objection := objection_to_word(part):
                    raise ValueError(f"the word {quoted(part)} {objection}")
            elif not 0 <= part <= self._notation.largest(place):
                raise ValueError(f"part {place + 1} of a move is from 0 to {self._notation.largest(place)}, not {part}")
        return tuple(part if isinstance(part, str) else int(part) for part in parts)

    def play(self, parts: tuple[Part, ...]) -> None:
        self.history.append(text_of(parts))
        self._made += 1
        self._run(self.rules.play, *parts)

    def __repr__(self) -> str:
        return "\n".join([*(f"{name}: {value}" for name, value in self.view.items()), f"outcomes: {self.outcomes}"])


def debug(path: str, text: str, moves: str | Iterable[str | int], seed: int | None) -> PythonMatch:
    """Make the given moves, chance events among them, and then play on at random."""
    given = iter(moves.split() if isinstance(moves, str) else map(str, moves))
    dice = random.Random(seed)

    def choose(options: list[str], weights: list[int] | None = None) -> str:
        chosen = next(given, None) or dice.choices(options, weights)[0]
        if chosen not in options:
            raise Refusal(f"{quoted(chosen)} cannot come next. These can: {' '.join(options)}")
        return chosen

    match = PythonMatch(read(text), lambda weights: int(choose([*map(str, weights)], [*weights.values()])), path)
    while not match.outcomes:
        legal = match.legal()
        match.play(legal[choose([*legal])])
    return match
