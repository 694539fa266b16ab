"""Translating what a file does with `self` and with a canvas."""

import ast

from games.authored import layout
from games.authored.language import limits
from games.authored.language.mistakes import mistaken, written
from games.authored.language.names import TUPLE_METHODS
from games.authored.language.program import ACTIONS, LAST_ROLL, NOBODY, SHAPES, bind
from games.authored.translation import shapes
from games.authored.translation.calls import Calls
from games.authored.translation.code import VALUE, Loops
from games.authored.translation.expressions import Frame
from games.authored.translation.kinds import ARRAY, CANVAS, GAME, NONE, SCALARS, TUPLES, Operand, Value, number, plain
from games.authored.translation.unit import Findings, Unit
from games.outcomes import DRAW, LOSE, WIN

NEXT, MOVER, COUNT, ASKED = "next", "mover", "count", "asked"  # slots: two seats; moves or shapes; chance events
_ACTIONS = {"roll": ["n"], "draw": ["deck"], "win": ["seat"], "tie": [], "score": ["points"]}


class Members(Calls):
    def __init__(self, unit: Unit, loops: Loops, node: ast.FunctionDef) -> None:
        super().__init__(unit, loops, node)
        self.method = node.name  # the one that the engine calls
        self.frame = Frame((), ())
        self.findings = Findings()
        self.waits = self.label()  # where a move goes when chance has yet to give its next event

    def check_may_change(self, what: str) -> None:
        if self.method not in ("play", "setup") and self.reachable:
            purpose = "lists the legal moves" if self.method == "moves" else "draws"
            raise mistaken(
                self.node, f"`{self.method}` only {purpose}, so it cannot {what}; do that in `play` or `setup`."
            )

    def _check_owner(self, node: ast.Attribute) -> None:
        if self.value(node.value).type.kinds != {GAME} and self.reachable:
            raise mistaken(node, f"{written(node.value)} has no `{node.attr}`; write `self.{node.attr}`.")

    def attribute(self, node: ast.Attribute) -> Value:
        name = node.attr
        program = self.program
        if name == LAST_ROLL and self.value(node.value).type.kinds == {CANVAS}:
            return number("%given", 0, limits.CELLS)
        if not (self.is_class(node.value) and name in program.attributes):
            self._check_owner(node)
        if field := program.fields.get(name):
            return self.within_field(field, 0, layout.FIELDS + field.offset)
        if name in program.attributes:
            return self.unit.constant(program.attributes[name])
        if name in (MOVER, NEXT):
            return number(self.get(name), 0, program.players - 1)
        if name == "longest":
            return number(program.longest)
        if (method := program.methods.get(name)) and method.decorator == "property" and not method.yields:
            return self.run(method, node, method.bind(node, [plain(GAME)], {}))
        raise mistaken(node, f"{written(node)} is not a value; if it is a method, call it, as in `self.{name}()`.")

    def set_attribute(self, node: ast.Attribute, value: Value) -> None:
        self._check_owner(node)
        name = node.attr
        field = self.program.fields.get(node.attr)
        if name == NEXT:
            self.check_may_change("set `self.next`")
            self.set(NEXT, self._seat(value, "`self.next` would become"))
        elif name == MOVER:
            raise mistaken(node, "`self.mover` cannot be set; say who moves after this with `self.next = seat`.")
        elif not field:
            words = f"`self.{name}` is not a field, so it cannot change; declare it as `{name} = Numbers(up_to=9)`."
            raise mistaken(node, words)
        elif field.shape:
            raise mistaken(node, f"`self.{name}` has several cells; set one at a time, as in `self.{name}[i] = 0`.")
        else:
            self.set_cell(field, layout.FIELDS + field.offset, value, node)

    def _seat(self, value: Value, what: str) -> Operand:
        seat, players = self.as_number(value).bits, self.program.players
        words = f"{what} {VALUE}, but the seats are 0 to {players - 1}; check it first, or use `% self.players`."
        self.check(self.compare("ult", seat, players), ValueError, words, seat)
        return seat

    def call_given(self, node: ast.Call, method: ast.Attribute) -> Value:
        name = method.attr
        program = self.program
        if not self.is_game(method.value):
            if name in TUPLE_METHODS:
                return self.search_method(node, method)
            if name in SHAPES and self.value(method.value).type.kinds == {CANVAS}:
                return self.with_arguments(node, lambda given, named: self._shape(name, given, named))
            self._check_owner(method)
        if name not in ACTIONS or name in (*program.fields, *program.attributes, *program.methods):
            hint = f" Your own `{name}` hides the one that every game has; rename it." if name in ACTIONS else ""
            raise mistaken(node, f"{written(method)} is not a method, so it takes no round brackets.{hint}")
        if name == "draw" and not node.args and not node.keywords:
            raise mistaken(node, "`self.draw(self.deck)` draws a card; to end the match in a draw, write `self.tie()`.")
        self.check_may_change(f"call `self.{name}`")

        def act(given: list[Value], named: dict[str, Value]) -> Value:
            arguments = bind(node, f"self.{name}", _ACTIONS[name], [], (), given, named)
            return getattr(self, f"_{name}")(*arguments.values()) or plain(NONE)

        return self.with_arguments(node, act)

    def _event(self, choices: Value, deck: Operand | None) -> str:
        """The next chance event of this move. If it has yet to come, the move stops here."""
        findings = self.findings
        findings.events = limits.EVENTS_A_MOVE if self.depth else min(findings.events + 1, limits.EVENTS_A_MOVE)
        findings.sides = max(findings.sides, choices.type.high)
        asked = self.get(ASKED)
        chance = layout.FIELDS + self.program.cells
        words = f"one move has more than {limits.EVENTS_A_MOVE} rolls and draws; make sure that its loop ends."
        self.check(self.compare("slt", asked, limits.EVENTS_A_MOVE), TimeoutError, words)
        drawn = self.offset(self.read("%state", chance + layout.DRAWN), asked)
        words = f"the match has more than {limits.EVENTS_A_MATCH:,} rolls and draws; use fewer, or lower `longest`."
        self.check(self.compare("slt", drawn, limits.EVENTS_A_MATCH), TimeoutError, words)
        self.set(ASKED, self.offset(asked, 1))
        cards = "null" if deck is None else self.compute(f"getelementptr i64, ptr %state, i64 {deck}")
        event = self.compute(
            f"call i64 @event(ptr %state, i64 {asked}, i64 {choices.bits}, ptr {cards}, ptr %generator)"
        )
        self.leave_if(self.compare("slt", event, 0), self.waits)
        return event

    def _roll(self, given: Value) -> Value:
        sides = self.as_number(given)
        words = f"a die has from 1 to {limits.SIDES:,} sides, and this one would have {VALUE}; check it first."
        self.check(self.within(sides.bits, 1, limits.SIDES), ValueError, words, sides.bits)
        most = max(min(sides.type.high, limits.SIDES), 1)
        return number(self._event(number(sides.bits, 1, most), None), 1, most) if self.reachable else number(0)

    def _draw(self, given: Value) -> Value:
        def from_deck(deck: Value) -> Value:
            field, depth = self.unit.array(deck.tag) if int(deck.tag) >= ARRAY else (None, 0)
            if not field or field.owners or depth + 1 != len(field.shape):
                words = "`self.draw` needs a `Numbers` field with one axis, which counts each kind of card."
                return self.fail(TypeError, words)
            size = field.shape[depth]
            cards = self.compute(f"getelementptr i64, ptr %state, i64 {deck.bits}")
            total = self.compute(f"call i64 @total(ptr {cards}, i64 {size})")
            words = f"`self.{field.name}` is empty, so nothing can be drawn; test `sum(…)` first, or fill it again."
            self.check(self.compare("ne", total, 0), ValueError, words)
            self.check(self.compare("slt", total, 2**31), ValueError, f"a deck holds fewer than {2**31:,} cards.")
            self.charge(size)
            self.findings.deck = max(self.findings.deck, size)
            card = self._event(number(size), deck.bits)
            self.check(self.compare("ult", card, size), IndexError, "this card is not in the deck.")
            place = self.offset(deck.bits, card)
            self.put("%state", place, self.offset(self.read("%state", place), -1))
            return number(card, 0, size - 1)

        return self.by_kind(given, from_deck)

    def _settle(self, ending: int, outcomes: list[Operand], scores: list[Operand]) -> None:
        self.put("%state", layout.ENDING, ending)
        for seat, outcome in enumerate(outcomes):
            self.put("%state", layout.OUTCOMES + seat, outcome)
            self.put("%state", layout.DETAILS + seat, scores[seat] if scores else 0)

    def _win(self, given: Value) -> None:
        winner = self._seat(given, "the winner would be seat")
        seats = range(self.program.players)
        self._settle(layout.DECLARED, [self.select(self.compare("eq", winner, seat), WIN, LOSE) for seat in seats], [])

    def _tie(self) -> None:
        self._settle(layout.DECLARED, [DRAW] * self.program.players, [])

    def _score(self, given: Value) -> None:
        words = "`self.score` needs one number for each seat, as a field `Numbers(up_to=…, each_seat=True)` has."
        if given.type.kinds <= SCALARS:
            self.fail(TypeError, words)
        self.check(self.compare("eq", self.length(given).bits, self.program.players), TypeError, words)
        points = [self.as_number(self.item(given, seat)) for seat in range(self.program.players) if self.reachable]
        if not self.reachable:
            return
        most = least = points[0]
        for each in points[1:]:
            most = self.extreme(True, most, each)
            least = self.extreme(False, least, each)
        best = self.select(self.compare("eq", most.bits, least.bits), DRAW, WIN)
        outcomes = [self.select(self.compare("eq", each.bits, most.bits), best, LOSE) for each in points]
        self._settle(layout.SCORED, outcomes, [each.bits for each in points])

    def _shape(self, name: str, given: list[Value], named: dict[str, Value]) -> Value:
        measures = shapes.MEASURES[name]
        optional = {"colour": number(NOBODY), "move": plain(NONE)} | {
            key: number(size) for key, size in shapes.USUAL.get(name, {}).items()
        }
        positional = [*measures[:2], "text", *measures[2:]] if name == "text" else measures
        values = optional | bind(
            self.node, f"canvas.{name}", [*positional, "colour", "move"], [], optional, given, named
        )
        count = self.get(COUNT)
        words = f"a picture has at most {limits.SHAPES:,} shapes; draw fewer."
        self.check(self.compare("slt", count, limits.SHAPES), ValueError, words)
        self.set(COUNT, self.offset(count, 1))
        record = self.offset(0, count, shapes.RECORD)

        def note(place: int, bits: Operand) -> None:
            self.put("%out", self.offset(record, place), bits)

        def note_parts(place: int, parts: list[Value]) -> Value:
            if len(parts) > limits.PARTS or not all(part.type.kinds <= SCALARS for part in parts):
                return self.fail(
                    TypeError, f"this takes a number or a word, or a tuple of up to {limits.PARTS} of them."
                )
            note(place, len(parts))
            for at, part in enumerate(parts):
                note(place + 1 + 2 * at, part.tag)
                note(place + 2 + 2 * at, part.bits)
            return number(0)

        def note_any(place: int, value: Value) -> Value:
            if value.tag in TUPLES:
                return self.by_length(value, lambda parts: note_parts(place, parts))
            return note_parts(place, [] if value.tag == NONE else [value])

        note(shapes.KIND, SHAPES.index(name))
        for place, key in enumerate(measures):
            bits = self.as_number(values[key]).bits
            words = f"`{key}` is {VALUE}, but a picture's numbers are within {shapes.FARTHEST:,} of 0."
            self.check(self.within(bits, -shapes.FARTHEST, shapes.FARTHEST), ValueError, words, bits)
            note(shapes.NUMBERS + place, bits)
        self._check_colour(values["colour"])
        for place, key in ((shapes.COLOUR, "colour"), (shapes.TEXT, "text"), (shapes.MOVE, "move")):
            self.by_kind(values.get(key, plain(NONE)), lambda one, place=place: note_any(place, one))  # type: ignore[misc]
        return plain(NONE)

    def _check_colour(self, colour: Value) -> None:
        known = f"a colour is a seat, `NOBODY`, or one of {', '.join(shapes.COLOURS)}"
        for word in (self.program.words[each] for each in colour.type.words):
            if word not in shapes.COLOURS:
                raise mistaken(self.node, f"{written(ast.Constant(word))} is no colour; {known}.")
