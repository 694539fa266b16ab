"""Translating the methods that the engine calls. Each becomes one function, which `driver.ll` calls in turn."""

import ast
import functools
from typing import NamedTuple

from games.authored import layout
from games.authored.language import limits
from games.authored.language.mistakes import Mistake, line_of, mistaken, written
from games.authored.language.notation import FIRST_MOVE, objection_to_word
from games.authored.language.program import PICTURE, Function
from games.authored.language.reading import LARGEST_PARTS
from games.authored.translation import kinds
from games.authored.translation.code import VALUE, Loops
from games.authored.translation.kinds import CANVAS, GAME, NUMBER, TUPLES, WORD, Operand, Type, Value, number, plain
from games.authored.translation.members import ASKED, COUNT, MOVER, NEXT, Members
from games.authored.translation.statements import steps_of
from games.authored.translation.unit import Findings, Unit
from games.authored.translation.values import STEPS

FAULTED, WAITS = -1, -2  # what a function returns in place of a count or a seat
STEPS_TAKEN, FAULT_SITE, FAULT_VALUE, EVENTS_ASKED = range(4)  # the places in its `report`
_HIGHEST = "highest"  # the slot of the highest move so far
_ATTEMPTS = 24
_SMALL = 400  # a part with a higher bound is left for its test to narrow, for the sake of the list of actions
_PARAMETERS = "ptr noalias %state, ptr noalias %report, ptr noalias %out, i64 %given, ptr %generator"


class Translated(NamedTuple):
    text: str
    findings: Findings


def translate(unit: Unit, name: str, yielded: Findings | None = None) -> Translated:
    """`play` needs to know what `moves` yields."""
    method = unit.program.methods[name]
    loops = Loops()
    for _ in range(_ATTEMPTS):
        loops.settled = True
        translator = _Method(unit, loops, method.node)
        try:
            text = translator.translate(method, yielded or Findings())
        except RecursionError:
            raise mistaken(translator.node, "this is nested too deeply, with all that calls it; simplify it.") from None
        if loops.settled:
            return Translated(text, translator.findings)
    words = f"a tuple in `{name}` keeps growing in a loop; keep what grows in a `Numbers` field, or make several moves."
    raise mistaken(method.node, words)


def _parts_in(move: ast.expr) -> list[ast.expr]:
    return move.elts if isinstance(move, ast.Tuple) else [move]


class _Method(Members):
    """`%given` is the room for moves in `%out`, or the move to make, or the last roll for a picture."""

    def translate(self, method: Function, yielded: Findings) -> str:
        for slot in (STEPS, COUNT, ASKED, _HIGHEST):
            self.set(slot, 0)
        mover = self.read("%state", layout.TURN)
        self.set(MOVER, mover)
        following = self.offset(mover, 1)
        following = self.select(self.compare("eq", following, self.program.players), 0, following)
        self.set(NEXT, 0 if self.method == "setup" else following)
        if self.method == "moves":
            self._moves(method)
        elif self.method == "play":
            self._play(method, yielded)
        else:
            canvas = [plain(CANVAS)] if self.method == PICTURE else []
            if method.yields:
                raise mistaken(method.node, f"`{self.method}` must not `yield`; call the canvas's methods.")
            self.run(method, method.node, method.bind(method.node, [plain(GAME), *canvas], {}))
        self._finish(self.get(NEXT if self.method in ("play", "setup") else COUNT))
        self.place(self.waits)
        self._finish(WAITS)
        self._fault()
        slots = "\n".join(f"{slot} = alloca i64" for slot in self.slots.values())
        body = "\n".join(self.lines)
        return f"define internal i64 @{self.method}({_PARAMETERS}) noinline nounwind {{\nstart:\n{slots}\n{body}\n}}\n"

    def _finish(self, result: Operand) -> None:
        self.put("%report", STEPS_TAKEN, self.offset(self.read("%report", STEPS_TAKEN), self.get(STEPS)))
        self.put("%report", EVENTS_ASKED, self.get(ASKED))
        self.write(f"ret i64 {result}")
        self.types = None

    def _fault(self) -> None:
        if not self.failures:
            return
        self.types = {}
        self.write("fault:")
        site, value = (
            self.compute("phi i64 " + ", ".join(f"[{each[place]}, %{each[0]}]" for each in self.failures))
            for place in (1, 2)
        )
        self.put("%report", FAULT_SITE, site)
        self.put("%report", FAULT_VALUE, value)
        self._finish(FAULTED)

    def _moves(self, method: Function) -> None:
        arguments = method.bind(method.node, [plain(GAME)], {})
        if method.yields:
            self.run(method, method.node, arguments, self._offer)
        elif any(isinstance(each, ast.Return) and each.value for each in ast.walk(method.node)):
            line = next(each for each in ast.walk(method.node) if isinstance(each, ast.Return) and each.value)
            raise mistaken(line, "`moves` gives its moves with `yield`, not `return`; write `yield from` for several.")
        else:
            raise mistaken(method.node, "`moves` yields no move; write `yield move` for each one that is legal.")
        self.node = method.node
        words = 'the seat to move has no legal move; `yield "pass"` when there is no other, or end the match in `play`.'
        self.check(self.compare("ne", self.get(COUNT), 0), ValueError, words)

    def statements(self, nodes: list[ast.stmt]) -> None:
        """`if test: yield move` is the heart of most files, and a processor cannot foresee its test.

        So where the move is plainly sound, it is written down either way, and the test only decides whether it counts.
        """
        match nodes:
            case [ast.If(test, [ast.Expr(ast.Yield(ast.expr() as move)) as giving], [])] if self._is_plain(move, test):
                outer = self.node
                self.node = nodes[0]
                self.count_steps(steps_of(nodes[0]) + 1)
                is_legal = self.truth(self.value(test))
                self.node = giving
                if self.reachable:
                    self._offer_parts([*map(self.value, _parts_in(move))], is_legal)
                self.node = outer
            case _:
                super().statements(nodes)

    def _is_plain(self, move: ast.expr, test: ast.expr) -> bool:
        """Whether it goes to the engine, and nothing in making it can fail."""
        parts = _parts_in(move)
        notation = self.unit.notation
        if self.frame.on_yield != self._offer or len(parts) != len(self.program.parts) or self.types is None:
            return False
        for place, part in enumerate(parts):
            if (
                isinstance(part, ast.Constant)
                and part.value in notation.words
                and not objection_to_word(str(part.value))
            ):
                continue
            known = self.types.get(self.frame.variable(part.id)) if isinstance(part, ast.Name) else None
            if (
                not known
                or known.kinds != {NUMBER}
                or known.low < 0
                or known.high > min(notation.largest(place), _SMALL)
            ):
                return False
        return not any(isinstance(each, ast.NamedExpr) for each in ast.walk(test))

    def _offer(self, move: Value) -> None:
        def of(one: Value) -> Value:
            return self.by_length(one, self._offer_parts) if one.tag in TUPLES else self._offer_parts([one])

        if self.reachable:
            self.by_kind(move, of)

    def _offer_parts(self, parts: list[Value], is_legal: Operand = 1) -> Value:
        names, play = self.program.parts, self.program.methods["play"]
        counted = f"this move has {len(parts)} part{'s' if len(parts) != 1 else ''}"
        if len(parts) > len(names) or not parts:
            words = f"{counted}, but `play` takes {len(names)}; give `play` one parameter for each part."
            return self.fail(TypeError, words)
        if lacking := [name for name in names[len(parts) :] if name not in play.defaults]:
            words = f"{counted}, so `play` gets no `{lacking[0]}`; give that a default, as in `{lacking[0]}=0`."
            return self.fail(TypeError, words)
        move: Operand = FIRST_MOVE
        for place, part in enumerate(parts):
            digit = self.by_kind(part, functools.partial(self._digit, place))
            move = self.offset(move, digit.bits, self.unit.notation.weights[place])
        if self.reachable:
            self.findings.moves[tuple(part.type for part in parts)] = line_of(self.node)
            self._add_move(move, is_legal)
        return number(0)

    def _digit(self, place: int, part: Value) -> Value:
        notation = self.unit.notation
        if part.tag == WORD:
            for each in sorted(part.type.words):
                word = self.program.words[each]
                if objection := objection_to_word(word) or (each >= len(notation.words) and "is only for printing"):
                    words = f"the word {written(ast.Constant(word))} {objection}."
                    self.check(self.compare("ne", part.bits, each), ValueError, words)
            return number(self.offset(part.bits, 1))
        if part.tag != NUMBER:
            advice = "spread a tuple with a star, as in `yield *start, *end`" if part.tag in TUPLES else "yield those"
            return self.fail(TypeError, f"a move's parts are numbers and words, not {self.described(part)}; {advice}.")
        advice = (
            f"raise `{LARGEST_PARTS}`" if notation.stated else f"state `{LARGEST_PARTS}` to share the room otherwise"
        )
        words = (
            f"part {place + 1} of this move is {VALUE}, but it must be from 0 to {notation.largest(place):,}; "
            f"count from 0, and if it is too large, {advice}."
        )
        self.check(self.within(part.bits, 0, notation.largest(place)), ValueError, words, part.bits)
        return number(self.offset(part.bits, notation.zero))

    def _add_move(self, move: Operand, is_legal: Operand) -> None:
        """Moves mostly come in rising order, and then none can be there already."""
        count = self.get(COUNT)
        highest = self.get(_HIGHEST)
        new = self.label()
        done = self.label()
        rises, has_room = self.compare("sgt", move, highest), self.compare("slt", count, "%given")
        self.set(_HIGHEST, self.select(rises, move, highest))
        self.leave_if(self.both(rises, has_room), new)
        self.leave_if(self.opposite(is_legal), done)
        self.count_steps(count)
        absent = self.compute(f"call i1 @absent(ptr %out, i64 {count}, i64 {move})")
        self.check(absent, ValueError, f"the move {VALUE} is yielded twice; yield each legal move once.", move, "move")
        words = f"there are more than {limits.LEGAL_MOVES:,} legal moves; split a move into two, one after the other."
        self.check(has_room, ValueError, words)
        self.place(new)
        self.put("%out", count, move)
        self.set(COUNT, self.offset(count, self.from_condition(is_legal).bits))
        self.place(done)

    def _play(self, method: Function, yielded: Findings) -> None:
        notation = self.unit.notation
        arguments = {method.positional[0]: plain(GAME)}
        digits = self.compute(f"sub i64 %given, {FIRST_MOVE}")
        for place, name in enumerate(self.program.parts):
            known = functools.reduce(kinds.join, (each[place] for each in yielded.moves if place < len(each)), Type())
            digit = self.compute(f"udiv i64 {digits}, {notation.weights[place]}")
            digit = self.compute(f"urem i64 {digit}, {notation.bases[place]}")
            options = {}
            if NUMBER in known.kinds:
                bits = self.offset(digit, -notation.zero)
                options[NUMBER] = number(bits, 0, max(min(known.high, notation.largest(place)), 0))
            if WORD in known.kinds:
                options[WORD] = Value(Type(frozenset({WORD}), words=known.words), WORD, self.offset(digit, -1))
            if name in method.defaults and (not options or any(len(each) <= place for each in yielded.moves)):
                options[kinds.UNSET] = self.unit.constant(method.defaults[name])
            given = self.select(self.compare("slt", digit, notation.zero), WORD, NUMBER)
            case = self.select(self.compare("eq", digit, 0), kinds.UNSET, given)
            arguments[name] = self.by_case(case, [*options], options.__getitem__) if options else number(0)
        self.run(method, method.node, arguments)


def fault_at(unit: Unit, site: int, value: int) -> Mistake:
    found = unit.site(site)
    shown = unit.notation.text(value) if found.value_is == "move" else f"{value:,}"
    return Mistake(found.line, found.words.replace(VALUE, shown))
