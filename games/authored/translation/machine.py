"""A file's machine code. Its functions keep nothing between calls, so any number of threads can be in them."""

import ctypes
import functools
import math
import string
import threading
import weakref
from array import array
from collections.abc import Iterator
from importlib import resources
from typing import Any

from llvmlite import binding as llvm

from games.authored import layout
from games.authored.language import limits, notation
from games.authored.language.mistakes import Mistake
from games.authored.language.program import PICTURE, Program
from games.authored.language.reading import read
from games.authored.translation import methods, shapes
from games.authored.translation.kinds import NUMBER, WORD, Type
from games.authored.translation.unit import Findings, Unit
from games.outcomes import DRAW

_POINTER, _WHOLE = ctypes.c_void_p, ctypes.c_int64
_SIGNATURES = {
    "legal_moves": ctypes.CFUNCTYPE(_WHOLE, _POINTER, _POINTER, _WHOLE, _POINTER, _WHOLE),
    "apply": ctypes.CFUNCTYPE(None, _POINTER, _POINTER, _WHOLE, _WHOLE),
    "chance": ctypes.CFUNCTYPE(_WHOLE, _POINTER, _POINTER, _WHOLE, _POINTER, _WHOLE),
    "play_within": ctypes.CFUNCTYPE(_WHOLE, _POINTER, _POINTER, _POINTER, _WHOLE, _POINTER, _WHOLE),
    "pick": ctypes.CFUNCTYPE(_WHOLE, _POINTER, _WHOLE),
    PICTURE: ctypes.CFUNCTYPE(_WHOLE, _POINTER, _POINTER, _POINTER, _WHOLE, _POINTER),
}
_NO_SETUP = "define internal i64 @setup(ptr %state, ptr %report, ptr %out, i64 %given, ptr %generator) { ret i64 0 }\n"
_LARGE = 20_000  # lines; more are not optimised, as the time that it takes grows faster than the code
_compiling = threading.Lock()
State = array  # of int64


def _address(numbers: array) -> int:
    return numbers.buffer_info()[0]


def zeros(count: int) -> array:
    return array("q", bytes(8 * count))


class _Room(threading.local):
    @functools.cached_property
    def shapes(self) -> array:
        return zeros(limits.SHAPES * shapes.RECORD)


_room = _Room()


class Compiled:
    """One module of machine code, which lasts as long as this object."""

    def __init__(self, text: str, optimised: bool) -> None:
        with _compiling:
            llvm.initialize_native_target()
            llvm.initialize_native_asmprinter()
            context = llvm.create_context()  # of its own, as Numba may be at work in the global one
            module = llvm.parse_assembly(text, context)
            module.verify()
            target = llvm.Target.from_default_triple().create_target_machine(opt=2 if optimised else 0, jit=True)
            module.triple = target.triple
            module.data_layout = str(target.target_data)
            if optimised:
                tuning = llvm.create_pipeline_tuning_options(speed_level=2)
                tuning.loop_vectorization = tuning.slp_vectorization = False
                builder = llvm.create_pass_builder(target, tuning)
                builder.getModulePassManager().run(module, builder)
            self._engine = llvm.create_mcjit_compiler(module, target)
            self._engine.finalize_object()
        weakref.finalize(self, _release, self._engine, context).atexit = False

    def address(self, name: str) -> int:
        return self._engine.get_function_address(name)

    def function(self, name: str) -> Any:
        return _SIGNATURES[name](self.address(name))


def _release(engine: Any, context: Any) -> None:
    """In this order, which the collector of garbage would not keep to."""
    engine.close()
    context.close()


class Machine:
    """Raises `Mistaken` for a file that cannot be translated."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.unit = Unit(program)
        self.notation = self.unit.notation
        moves = methods.translate(self.unit, "moves")
        play = methods.translate(self.unit, "play", moves.findings)
        setup = methods.Translated(_NO_SETUP, Findings())
        if "setup" in program.methods:
            setup = methods.translate(self.unit, "setup")
        self._picture = methods.translate(self.unit, PICTURE).text if program.picture else ""
        self.yielded = moves.findings.moves
        self._measure(play.findings, setup.findings)
        text = self._module(moves.text + play.text + setup.text)
        self.is_optimised = text.count("\n") < _LARGE
        self.code = Compiled(text, self.is_optimised)
        self._legal_moves, self._apply = self.code.function("legal_moves"), self.code.function("apply")
        self._chance = self.code.function("chance")
        self._play_within, self._pick = self.code.function("play_within"), self.code.function("pick")
        self.first_state = self.after(self._blank_state(), notation.SETUP)

    def _measure(self, play: Findings, setup: Findings) -> None:
        program = self.program
        self.events = max(play.events, setup.events)
        self.deck_cells = max(play.deck, setup.deck)
        self.chance_at = layout.FIELDS + program.cells
        self.deck_at = self.chance_at + layout.EVENTS + math.ceil(self.events / 4)
        self.size = self.deck_at + self.deck_cells if self.events else self.chance_at
        possible = sum(math.prod(map(len, parts)) for parts in self.possible_parts())
        self.max_legal = max(min(possible, limits.LEGAL_MOVES), play.sides, setup.sides, 1)
        self.max_moves = program.longest + min(setup.events + program.longest * play.events, limits.EVENTS_A_MATCH) + 1

    def possible_parts(self) -> Iterator[list[range | list[int]]]:
        """For each `yield`, the digits that each of its parts might have."""
        for parts in self.yielded:
            yield [self._digits(place, known) for place, known in enumerate(parts)]

    def _digits(self, place: int, known: Type) -> range | list[int]:
        zero = self.notation.zero
        numbers = range(zero + max(known.low, 0), zero + min(known.high, self.notation.largest(place)) + 1)
        if WORD not in known.kinds:
            return numbers
        if NUMBER in known.kinds:
            return range(1, max(numbers.stop, zero))
        return [word + 1 for word in sorted(known.words) if word + 1 < zero]

    def _module(self, functions: str) -> str:
        players = self.program.players
        values: dict[str, Any] = {**vars(methods), **vars(layout), "SETUP": notation.SETUP}
        values |= {name: self.chance_at + values[name] for name in _OF_CHANCE}
        values |= {
            "FAULT_MOVE": notation.FAULT_MOVE,
            "PLAYERS": players,
            "ALL_DRAW": f"[{', '.join([f'i64 {DRAW}'] * players)}]",
            "LONGEST": self.program.longest,
            "MAX_LEGAL": self.max_legal,
            "HAS_CHANCE": "true" if self.events else "false",
            "LAST_EVENT": max(self.events - 1, 0),
            "DECK": self.deck_at,
            "DECK_CELLS": self.deck_cells,
            "SAVED_BYTES": 8 * self.chance_at,
            "ASKING_BYTES": 8 * max(self.size - self.chance_at - layout.WAITING, 0),
        }
        return _driver().substitute(values) + self._pool() + functions

    def _pool(self) -> str:
        cells = ", ".join(f"i64 {each}" for each in self.unit.pool)
        return f"@pool = internal constant [{len(self.unit.pool)} x i64] [{cells}]\n"

    def _blank_state(self) -> State:
        state = zeros(self.size)
        for field in self.program.fields.values():
            start = layout.FIELDS + field.offset
            state[start : start + field.size] = array("q", [field.start]) * field.size
        return state

    def legal(self, state: State) -> list[int]:
        if state[layout.MOVER] == layout.OVER:
            return []
        moves = zeros(self.max_legal)
        return moves[: self._legal_moves(None, _address(state), self.size, _address(moves), len(moves))].tolist()

    def after(self, state: State, move: int) -> State:
        child = state[:]
        self._apply(None, _address(child), self.size, move)
        return child

    def at_random(self, seed: int) -> Iterator[tuple[State, list[int], int]]:
        """The match that `play_within` plays from this seed: each state, with its legal moves and the one made."""
        state = self.first_state
        generator = array("Q", [seed])
        while legal := self.legal(state):
            if state[layout.MOVER] == layout.CHANCE:
                move = self.chance(state, generator)
            else:
                move = legal[self._pick(_address(generator), len(legal))]
            yield state, legal, move
            state = self.after(state, move)

    def chance(self, state: State, generator: array) -> int:
        return self._chance(None, _address(state), self.size, _address(generator), 1)

    def play_within(self, state: State, moves: array, generator: array, steps: int) -> tuple[int, int]:
        """Play on at random, in place, until the end or until over so many steps. Returns the moves and the steps."""
        report = zeros(4)
        made = self._play_within(*map(_address, (report, state, moves)), len(moves), _address(generator), steps)
        return made, report[methods.STEPS_TAKEN]

    def fault(self, state: State) -> Mistake | None:
        """The fault that has ended a match, or that `moves` meets in this position."""
        if state[layout.MOVER] >= 0 and self.legal(state) == [notation.FAULT_MOVE]:
            state = self.after(state, notation.FAULT_MOVE)
        if state[layout.ENDING] != layout.FAULT:
            return None
        return methods.fault_at(self.unit, state[layout.DETAILS], state[layout.DETAILS + 1])

    @functools.cached_property
    def _drawing(self) -> Compiled:
        """Only pages need it, and not at speed."""
        text = self._picture.replace("define internal", "define", 1)
        return Compiled(_driver().template.partition("define internal i1 @absent")[0] + self._pool() + text, False)

    def shapes(self, state: State, last_roll: int) -> list[array] | Mistake:
        """The records of what the file's `picture` draws, or its fault."""
        report = zeros(4)
        out = _room.shapes
        count = self._drawing.function(PICTURE)(*map(_address, (state, report, out)), last_roll, None)
        if count < 0:
            return methods.fault_at(self.unit, report[methods.FAULT_SITE], report[methods.FAULT_VALUE])
        return [out[at : at + shapes.RECORD] for at in range(0, count * shapes.RECORD, shapes.RECORD)]


_OF_CHANCE = ("DRAWN", "WAITING", "KNOWN", "CHOICES", "FROM_DECK", "EVENTS")


@functools.cache
def _driver() -> string.Template:
    return string.Template(resources.files(__package__).joinpath("driver.ll").read_text())


@functools.lru_cache(maxsize=64)
def machine_of(source: str) -> Machine:
    return Machine(read(source))
