"""Random game files, and playing one side by side under the translation and under Python itself.

`python -m tests.authored.programs FIRST LAST` tries the programs of those seeds, for a longer run than the tests'.
"""

import random
import sys
import traceback
import warnings
from array import array

from games.authored import fields, layout
from games.authored.debugging import PythonMatch
from games.authored.language.mistakes import Mistaken
from games.authored.language.notation import FAULT_MOVE
from games.authored.language.reading import read
from games.authored.translation.machine import Machine
from games.outcomes import OUTCOME_NAMES

TOP = """from games import NOBODY, GameRules, Numbers, Owners
K = {k}
FLAT = (3, -1, 0, 7)
RAGGED = ((), (1,), (2, 0), (-3, 1, 4))
MIXED = (0, "up", None, (1, 2), "", (1, (2, 3)))
SQUARES = tuple(n * n - K for n in range(5) if n != 2)
class Random(GameRules):
    players = {players}
    longest = 12
    one = Numbers(up_to=9, start=2)
    wide = Numbers(up_to=9223372036854775807)
    row = Numbers(4, up_to=6, start=1)
    grid = Numbers(2, 3, up_to=20)
    points = Numbers(up_to=50, each_seat=True)
    owner = Owners(3)"""
EXTREMES = ("2**62", "9223372036854775807", "-9223372036854775808", "4294967296", "63", "64", "-1")
STEPS = (2, -1, -2, "self.one - 3 or 1")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class Writer:
    """Most of what it writes is sound, so that matches go on; `risk` is the share that may not be."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.risk = self.dice.choice((0, 0.01, 0.03, 0.1))
        self.helpers, self.generators, self.numbers, self.others = [], [], [], []
        self.acts, self.count = False, 0

    def pick(self, *options):
        chosen = self.dice.choice(options)
        return chosen() if callable(chosen) else chosen

    def risky(self):
        return self.dice.random() < self.risk

    def below(self, bound, depth):
        return self.number(depth) if self.risky() else f"({self.number(depth)}) % {bound}"

    def cell(self, depth):
        return self.pick(
            lambda: ("self.one", 10),
            lambda: (f"self.row[{self.below(4, depth)}]", 7),
            lambda: (f"self.grid[{self.below(2, depth)}, {self.below(3, depth)}]", 21),
            lambda: (f"self.grid[{self.below(2, depth)}][{self.below(3, depth)}]", 21),
            lambda: ("self.points[self.mover]", 51),
            lambda: ("self.wide", 1000),
            lambda: (f"self.owner[{self.below(3, depth)}]", 2),
        )

    def number(self, depth=3):
        if self.risky():
            return self.pick(*EXTREMES, *EXTREMES, lambda: self.anything(0))
        if depth <= 0:
            return self.pick(str(self.dice.randint(-4, 9)), "K", "self.mover", "self.next", "NOBODY", *self.numbers * 3)

        def part():
            return self.number(depth - 1 - self.dice.randrange(2))

        def divisor():
            return part() if self.risky() else f"({part()} or {self.pick('3', '-2')})"

        def call():
            return f"self.{self.pick(*self.helpers)}({part()}{self.pick('', lambda: f', b={part()}')})"

        options = [
            lambda: f"({part()} {self.pick(*'++--*&|^')} {part()})",
            lambda: f"({part()} {self.pick('//', '%')} {divisor()})",
            lambda: f"({part()} {self.pick('<<', '>>', '**')} ({self.below(3, depth - 2)}))",
            lambda: f"({self.pick('-', '~', '+', 'not ')}{part()})",
            lambda: f"({part()} {self.pick('and', 'or')} {part()})",
            lambda: f"({part()} if {self.test(depth - 1)} else {part()})",
            lambda: self.test(depth - 1),
            lambda: self.cell(depth - 1)[0],
            lambda: self.cell(depth - 1)[0],
            lambda: f"{self.pick('min', 'max')}({part()}, {part()})",
            lambda: f"{self.pick('abs', 'int', 'bool')}({part()})",
            lambda: f"len({self.items(depth - 1)})",
            lambda: f"{self.pick('sum', 'any', 'all')}({self.generator(depth - 1)})",
            lambda: f"{self.pick('min', 'max')}(({self.generator(depth - 1)}){'' if self.risky() else ', default=1'})",
            lambda: f"{self.pick('FLAT', 'SQUARES', 'RAGGED[3]')}[{self.below(3, depth - 1)}]",
            lambda: f"({part()}, {part()})[{self.below(2, depth - 1)}]",
            lambda: f"divmod({part()}, {divisor()})[{self.pick('0', '1')}]",
            lambda: f"{self.tuple(depth - 1)}.count({part()})",
        ]
        return self.pick(*options, *[call] * 2 * bool(self.helpers), *[self.chance] * self.acts)

    def chance(self):
        return self.pick("self.roll(3)", "self.roll(self.one + 1)", "(self.draw(self.row) if any(self.row) else 0)")

    def tuple(self, depth):
        return self.pick(
            "FLAT",
            "FLAT[1:]",
            lambda: f"RAGGED[{self.below(4, depth - 1)}]",
            lambda: f"({self.number(depth - 1)}, {self.number(depth - 1)})",
            lambda: f"(({self.number(depth - 1)},) if {self.test(depth - 1)} else (1, 2))",
            lambda: f"(RAGGED[{self.below(4, depth - 1)}] + ({self.number(depth - 1)},))",
            lambda: f"(*RAGGED[{self.below(4, depth - 1)}], {self.number(depth - 1)})",
        )

    def items(self, depth):
        return self.pick(
            "self.row",
            "self.owner",
            lambda: f"self.grid[{self.below(2, depth - 1)}]",
            lambda: self.tuple(depth),
            lambda: f"range(({self.number(depth - 1)}) % 5)",
            lambda: f"range(({self.number(depth - 1)}) % 7 - 3, {self.pick(-3, 4)}, {self.pick(*STEPS)})",
        )

    def source(self, depth):
        own = [lambda: f"self.{self.pick(*self.generators)}({self.number(depth - 1)})"] * bool(self.generators)
        return self.pick(
            lambda: self.items(depth), lambda: self.items(depth), lambda: f"reversed({self.items(depth)})", *own
        )

    def name(self):
        self.count += 1
        return f"n{self.count}"

    def generator(self, depth):
        source, name = self.source(depth), self.name()
        self.numbers.append(name)
        text = f"{self.number(depth)} for {name} in {source}" + self.pick("", lambda: f" if {self.test(depth - 1)}")
        self.numbers.remove(name)
        return text

    def anything(self, depth):
        simple = ('"up"', '"down"', "None", "MIXED[self.one % 6]", *self.others * 2)
        return self.pick(*simple, *[lambda: self.tuple(depth), lambda: self.number(depth)] * 2 * (depth > 0))

    def test(self, depth):
        def part():
            return self.number(depth - 1)

        return self.pick(
            lambda: f"({part()} {self.pick(*COMPARISONS)} {part()})",
            lambda: f"({self.number(0)} {self.pick(*COMPARISONS)} {self.number(0)})",
            lambda: f"({part()} {self.pick(*COMPARISONS)} {self.number(0)} {self.pick(*COMPARISONS)} {part()})",
            lambda: f"({part()} {self.pick('in', 'not in')} {self.items(depth - 1) if depth > 0 else 'FLAT'})",
            lambda: f"({self.anything(depth)} {self.pick('==', '!=')} {self.anything(depth)})",
            lambda: f"({self.anything(depth)} {self.pick('is None', 'is not None', 'in MIXED')})",
            lambda: f"(not {self.anything(depth)})",
            lambda: f"({self.tuple(depth)} {self.pick(*COMPARISONS)} {self.tuple(depth)})" if depth > 0 else "True",
        )

    def block(self, depth, in_loop, leaving):
        known = [*self.numbers], [*self.others]
        lines = [line for _ in range(self.dice.randint(1, 3)) for line in self.statement(depth, in_loop, leaving)]
        if not self.risky():
            self.numbers, self.others = known
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop, leaving):
        def assign():
            value, name = self.number(), self.pick(self.name, self.name, *self.numbers[-1:])
            self.numbers.append(name)
            return [f"{name} = {value}"]

        def keep():
            value, name = self.anything(2), self.pick(self.name, *self.others[-1:])
            self.others.append(name)
            return [f"{name} = {value}"]

        def unpack():
            value = self.tuple(2) if self.risky() else f"{self.number(2)}, {self.number(2)}"
            self.numbers += [self.name(), self.name()]
            return [f"{', '.join(self.numbers[-2:])} = {value}"]

        def store():
            cell, bound = self.cell(2)
            return [f"{cell} {'+=' if self.risky() else '='} {self.below(bound, 3)}"]

        def act():
            seat = self.below("self.players", 2)
            ending = self.pick(f"self.win({seat})", "self.tie()", "self.score(self.points)")
            return self.pick([f"self.next = {seat}"], [f"if self.one == 7 and {self.test(1)}:", f"    {ending}"])

        def branch():
            lines = [f"if {self.test(2)}:", *self.block(depth - 1, in_loop, leaving)]
            for opening in self.pick((), ("else:",), (f"elif {self.test(1)}:", "else:")):
                lines += [opening, *self.block(depth - 1, in_loop, leaving)]
            return lines

        def loop():
            name, source = self.name(), self.source(2)
            head = self.pick(
                [f"for {name} in {source}:"],
                [f"for {name}, _ in enumerate({source}):"],
                [f"for _, {name} in zip(FLAT, {self.items(1)}):"],
                [f"{name} = c{name} = 0", f"while c{name} < 4:", f"    c{name} += 1", f"    {name} = {name} * 2 - 1"],
            )
            self.numbers.append(name)
            body = self.block(depth - 1, True, leaving)
            self.numbers = [each for each in self.numbers if each != name]
            return [*head, *body, *self.pick([], [], lambda: ["else:", *self.block(0, in_loop, leaving)])]

        def jump():
            return [f"if {self.test(1)}:", f"    {self.pick(leaving, *('break', 'continue') * 2 * in_loop)}"]

        def update():
            return [f"{self.pick(*self.numbers)} {self.pick(*'+-*^')}= {self.number(1)}"]

        options = [assign, keep, unpack, jump, *[update] * 2 * bool(self.numbers), *[store, store, act] * self.acts]
        return self.pick(*options, *[branch, loop] * 2 * (depth > 0))

    def method(self, head, numbers, leaving, last, acts=False):
        self.numbers, self.others, self.acts = [*numbers], [], acts
        body = [line for _ in range(2) for line in self.statement(2, False, leaving)]
        return [f"    def {head}:", *(f"        {line}" for line in (*body, *last()))]

    def program(self):
        lines = [TOP.format(k=self.dice.randint(-3, 5), players=self.dice.randint(2, 4))]

        def returning():
            return f"return {self.number(2)}"

        def yielding():
            return f"yield {self.number(1)}"

        lines += self.method("helper(self, a, b=2)", "ab", returning, lambda: [returning()])
        self.helpers.append("helper")
        lines += self.method("some(self, a)", "a", lambda: self.pick("return", yielding), lambda: [yielding()])
        self.generators.append("some")

        def moves():
            stray = [f"yield {self.anything(1)}"] * self.risky()
            tested = [f"for m in {self.pick('range(3)', '(2, 0, 1)')}:", f"    if {self.test(1)} or m == self.one:"]
            return [f"yield {self.below(4, 2)}", 'yield "pass"', *tested, "        yield m, m", *stray]

        def changes():
            stored = [f"{cell} = {self.below(bound, 3)}" for cell, bound in (self.cell(1), self.cell(1))]
            return [*stored, f"self.one = (self.one + (a if a != 'pass' else 3) + {self.number(2)}) % 10"]

        lines += self.method("moves(self)", "", "pass", moves)
        if self.dice.random() < 0.3:
            lines += self.method("setup(self)", "", "return", list, acts=True)
        lines += self.method("play(self, a, b=-1)", "b", "return", changes, acts=True)
        return "\n".join(lines) + "\n"


def _line_of(error):
    return [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "game"][-1:]


class SideBySide:
    """Python's rolls and draws are the machine's, whose chances are checked on the way."""

    def __init__(self, machine, seed):
        self.machine, self.state, self.generator = machine, machine.first_state, array("Q", [seed])
        self.dice, self.compared = random.Random(seed), 0

    def chance(self, weights):
        assert self.state[layout.MOVER] == layout.CHANCE, self.machine.fault(self.state)
        assert self.machine.legal(self.state) == [*weights]
        event = self.machine.chance(self.state, self.generator)
        self.state = self.machine.after(self.state, event)
        return event

    def play(self):
        """Returns the kind of fault that both met, if they met one."""
        machine = self.machine
        try:
            self._play()
        except (ArithmeticError, LookupError, TypeError, ValueError, NameError, TimeoutError) as error:
            if machine.legal(self.state) == [FAULT_MOVE]:
                self.state = machine.after(self.state, FAULT_MOVE)
            assert self.state[layout.ENDING] == layout.FAULT, f"only Python has a fault: {error!r}"
            site = machine.unit.site(self.state[layout.DETAILS])
            assert issubclass(site.error, type(error)) and _line_of(error) in ([], [site.line]), (site, error)
            return site.error
        return None

    def _play(self):
        machine = self.machine
        python = PythonMatch(machine.program, self.chance)
        while True:
            legal = {} if python.outcomes else python.legal()
            assert machine.fault(self.state) is None
            assert fields.view(machine.program, self.state) == python.view
            moves = {machine.notation.text(move): move for move in machine.legal(self.state)}
            assert [*moves] == [*legal]
            self.compared += 1
            if python.outcomes:
                break
            assert self.state[layout.MOVER] == python.mover
            chosen = self.dice.choice([*legal])
            self.state = machine.after(self.state, moves[chosen])
            python.play(legal[chosen])
        players = machine.program.players
        assert [OUTCOME_NAMES[each] for each in self.state[layout.OUTCOMES :][:players]] == python.outcomes
        scored = self.state[layout.ENDING] == layout.SCORED
        assert (self.state[layout.DETAILS :][:players].tolist() if scored else None) == python.scores


def compare(source, matches=6):
    """How many states were compared, and the kinds of fault that were."""
    machine = Machine(read(source))
    played = [SideBySide(machine, seed) for seed in range(matches)]
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # of `1 is None`
        faults = {each.play() for each in played} - {None}
    return sum(each.compared for each in played), faults


if __name__ == "__main__":
    states = faulty = refused = 0
    for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        text = Writer(number).program()
        try:
            compared, met = compare(text)
        except Mistaken as refusal:
            refused += 1
            print(f"Seed {number} is refused. {refusal}")
        except Exception:
            sys.exit(f"{text}\nSeed {number}:\n{traceback.format_exc()}")
        else:
            states, faulty = states + compared, faulty + bool(met)
    print(f"They agree on {states:,} states, and on the faults of {faulty:,} programs. {refused} were refused.")
