"""Arithmetic with Python's meaning. A check for overflow is left out only where the operands' bounds rule it out."""

import ast
import operator
from collections.abc import Callable

from games.authored.language import arithmetic
from games.authored.language.limits import LARGEST, SMALLEST
from games.authored.translation.code import VALUE, Code
from games.authored.translation.kinds import Operand, Value, number

_TOO_LARGE = f"{arithmetic.TOO_LARGE}; keep it smaller, for example with `%`."
_CHECKED: dict[type, tuple[str, Callable[[int, int], int]]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.Mult: ("mul", operator.mul),
}
_BITWISE: dict[type, str] = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}


class Numbers(Code):
    def calculate(self, operation: type, left: Value, right: Value) -> Value:
        if isinstance(left.bits, int) and isinstance(right.bits, int):
            try:
                return number(arithmetic.calculate(arithmetic.OPERATORS[operation], left.bits, right.bits))
            except (ArithmeticError, ValueError):
                pass  # the checks below make it a fault
        if operation in _CHECKED:
            return self._checked(operation, left, right)
        if operation in _BITWISE:
            return self._bitwise(operation, left, right)
        if operation in (ast.FloorDiv, ast.Mod):
            return self._divide(operation, left, right)
        words = f"a power or a shift cannot be negative, and this one is {VALUE}; test for that first."
        self.check(self.compare("sge", right.bits, 0), ValueError, words, right.bits)
        if operation is ast.Pow:
            power = self._unless_too_large(f"@power(i64 {left.bits}, i64 {right.bits})")
            small = left.type.low >= 0 and 0 <= right.type.high < 64
            return number(power, 0, max(left.type.high, 1) ** right.type.high) if small else number(power)
        return self._shift(operation, left, right)

    def _unless_too_large(self, call: str) -> str:
        pair = self.compute(f"call {{i64, i1}} {call}")
        self.check(self.opposite(self.compute(f"extractvalue {{i64, i1}} {pair}, 1")), OverflowError, _TOO_LARGE)
        return self.compute(f"extractvalue {{i64, i1}} {pair}, 0")

    def _checked(self, operation: type, left: Value, right: Value) -> Value:
        name, function = _CHECKED[operation]
        ends = [function(a, b) for a in (left.type.low, left.type.high) for b in (right.type.low, right.type.high)]
        if min(ends) >= SMALLEST and max(ends) <= LARGEST:
            return number(self.compute(f"{name} i64 {left.bits}, {right.bits}"), min(ends), max(ends))
        bits = self._unless_too_large(f"@llvm.s{name}.with.overflow.i64(i64 {left.bits}, i64 {right.bits})")
        return number(bits, min(*ends, LARGEST), max(*ends, SMALLEST))

    def _bitwise(self, operation: type, left: Value, right: Value) -> Value:
        bits = self.compute(f"{_BITWISE[operation]} i64 {left.bits}, {right.bits}")
        highs = [each.type.high for each in (left, right) if each.type.low >= 0]
        if operation is ast.BitAnd and highs:
            return number(bits, 0, min(highs))
        return number(bits, 0, 2 ** max(highs).bit_length() - 1) if len(highs) == 2 else number(bits)

    def _divide(self, operation: type, left: Value, right: Value) -> Value:
        a = left.bits
        b = right.bits
        top = left.type
        bottom = right.type
        self.check(self.compare("ne", b, 0), ZeroDivisionError, "this divides by 0; test for that first.")
        if top.low >= 0 and bottom.low >= 0:
            if operation is ast.Mod:
                return number(self.compute(f"urem i64 {a}, {b}"), 0, max(min(top.high, bottom.high - 1), 0))
            return number(self.compute(f"udiv i64 {a}, {b}"), 0, top.high // max(bottom.low, 1))
        by_minus_one = self.compare("eq", b, -1)
        if operation is ast.Mod:
            b = self.select(by_minus_one, 1, b)  # the processor would trap on the smallest number
        else:
            too_large = self.both(by_minus_one, self.compare("eq", a, SMALLEST))
            self.check(self.opposite(too_large), OverflowError, _TOO_LARGE)
        rest = self.compute(f"srem i64 {a}, {b}")
        signs_differ = self.compare("slt", self.compute(f"xor i64 {rest}, {b}"), 0)
        rounded_up = self.both(self.compare("ne", rest, 0), signs_differ)
        if operation is ast.Mod:
            bits = self.offset(rest, self.select(rounded_up, b, 0))
            return number(bits, min(bottom.low + 1, 0), max(bottom.high - 1, 0))
        bits = self.offset(self.compute(f"sdiv i64 {a}, {b}"), self.select(rounded_up, -1, 0))
        if bottom.low > 0:
            return number(bits, min(top.low // bottom.low, 0), max(top.high // bottom.low, 0))
        reach = max(-top.low, top.high)
        return number(bits, -reach, reach)

    def _shift(self, operation: type, left: Value, right: Value) -> Value:
        within = self.compare("slt", right.bits, 64)
        places = self.select(within, right.bits, 63)
        known = left.type
        if operation is ast.RShift:
            return number(self.compute(f"ashr i64 {left.bits}, {places}"), min(known.low, 0), max(known.high, 0))
        bits = self.compute(f"shl i64 {left.bits}, {places}")
        undone = self.compare("eq", self.compute(f"ashr i64 {bits}, {places}"), left.bits)
        self.check(self.both(undone, self.either(within, self.compare("eq", left.bits, 0))), OverflowError, _TOO_LARGE)
        most = min(max(right.type.high, 0), 64)
        return number(bits, min(known.low, 0) << most, max(known.high, 0) << most)

    def extreme(self, largest: bool, left: Value, right: Value) -> Value:
        choose = max if largest else min
        bits = self.select(self.compare("sgt" if largest else "slt", right.bits, left.bits), right.bits, left.bits)
        return number(bits, choose(left.type.low, right.type.low), choose(left.type.high, right.type.high))

    def absolute(self, value: Value) -> Value:
        found = self.extreme(True, value, self.calculate(ast.Sub, number(0), value))
        return number(found.bits, max(found.type.low, 0), max(found.type.high, 0))

    def within(self, bits: Operand, low: int, high: int) -> Operand:
        return self.both(self.compare("sge", bits, low), self.compare("sle", bits, high))
