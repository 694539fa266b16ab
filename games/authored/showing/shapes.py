"""The shapes of a board, and their SVG. A file's words are escaped here."""

import html
import math
from collections.abc import Sequence
from typing import NamedTuple

from common.names import printable
from games.authored.language.notation import Part
from games.authored.language.program import SHAPES
from games.authored.translation import shapes as records
from games.authored.translation.kinds import NUMBER, WORD
from games.geometry import svg

SEAT_COLOURS = (svg.RED, svg.BLUE, "#17803f", "#7a3fb8")
PAPER = "#f7f1e4"  # behind every board, on a light page and a dark one
_COLOURS = {
    "wood": "#e4cfa4",
    "dark": "#8a6a48",
    "light": "#fffdf8",
    "ink": svg.INK,
    "gold": svg.GOLD,
    "faint": "#d9cfba",
    "clear": "none",
}
_LETTER = 0.6  # the width of one, as a share of the text's size
_LONGEST_TEXT = 80


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Shape(NamedTuple):
    kind: str
    numbers: tuple[float, ...]  # as `records.MEASURES` lists them
    colour: Part | None = None
    text: str = ""
    move: tuple[Part, ...] = ()  # or a part of one
    space: str = ""  # for reasons to mark it by
    from_left: bool = False  # a text that begins at its place, rather than being centred on it

    @property
    def seat(self) -> int | None:
        return self.colour if isinstance(self.colour, int) and 0 <= self.colour < len(SEAT_COLOURS) else None

    @property
    def box(self) -> Box:
        x, y, *rest = self.numbers
        if self.kind == "line":
            x2, y2, width = rest
            x, y, sides = (x + x2) / 2, (y + y2) / 2, (abs(x2 - x) + abs(width), abs(y2 - y) + abs(width))
        elif self.kind == "text":
            sides = _LETTER * rest[0] * len(self.text), 1.2 * rest[0]
            x += sides[0] / 2 if self.from_left else 0
        else:
            sides = (2 * rest[0], 2 * rest[0]) if self.kind == "circle" else (rest[0], rest[-1])
        width, height = (max(side, 0) for side in sides)
        return Box(x - width / 2, y - height / 2, width, height)

    @property
    def target(self) -> Box:
        """Where a click counts. A line's is thick enough for a finger, and stops short of its neighbours'."""
        box = self.box
        if self.kind != "line":
            return box
        length = math.dist(self.numbers[:2], self.numbers[2:4])
        width, height = (max(0.52 * side, 0.44 * length, self.numbers[4]) for side in (box.width, box.height))
        return Box(box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height)


def from_record(record: Sequence[int], words: Sequence[str]) -> Shape:
    def parts(start: int) -> tuple[Part, ...]:
        pairs = (record[start + 1 + 2 * place : start + 3 + 2 * place] for place in range(record[start]))
        return tuple(words[bits] if tag == WORD else bits for tag, bits in pairs if tag in (WORD, NUMBER))

    kind = SHAPES[record[records.KIND]]
    numbers = tuple(record[records.NUMBERS : records.NUMBERS + len(records.MEASURES[kind])])
    text = printable(" ".join(map(str, parts(records.TEXT))))[:_LONGEST_TEXT]
    return Shape(kind, numbers, next(iter(parts(records.COLOUR)), None), text, parts(records.MOVE))


def frame(shapes: Sequence[Shape]) -> Box:
    """Around them all, with a margin."""
    targets = [each.target for each in shapes if each.move]
    boxes = [*(each.box for each in shapes), *targets] or [Box(0, 0, 100, 100)]
    left, top = min(each.x for each in boxes), min(each.y for each in boxes)
    width = max(each.x + each.width for each in boxes) - left
    height = max(each.y + each.height for each in boxes) - top
    margin = max(width, height, 1) / 40
    return Box(left - margin, top - margin, width + 2 * margin, height + 2 * margin)


def written(shapes: Sequence[Shape], around: Box) -> str:
    """The SVG elements of some shapes, on their paper."""
    paper = svg.shape("rect", **around._asdict(), rx=max(around.width, around.height) / 50, fill=PAPER)
    return paper + "".join(map(_element, shapes))


def document(shapes: Sequence[Shape]) -> str:
    around = frame(shapes)
    return svg.shape("svg", written(shapes, around), xmlns="http://www.w3.org/2000/svg", viewBox=view_box(around))


def view_box(around: Box) -> str:
    return " ".join(f"{each:.2f}" for each in around)


def _element(shape: Shape) -> str:
    usual = "ink" if shape.kind in ("line", "text") else "wood"
    colour = _COLOURS.get(str(shape.colour), _COLOURS[usual]) if shape.seat is None else SEAT_COLOURS[shape.seat]
    x, y, *rest = shape.numbers
    box = shape.box
    if shape.kind == "line":
        ends = {"x1": x, "y1": y, "x2": rest[0], "y2": rest[1]}
        return svg.shape("line", **ends, stroke=colour, stroke_width=abs(rest[2]), stroke_linecap="round")
    if shape.kind == "text":
        font = {"font_size": abs(rest[0]), "font_family": "system-ui, sans-serif", "font_weight": 600}
        anchor = "start" if shape.from_left else "middle"
        return svg.shape("text", html.escape(shape.text), x=x, y=y, dy=".35em", text_anchor=anchor, fill=colour, **font)
    if shape.kind != "circle":
        rounding = min(box.width, box.height) / 25
        return svg.shape("rect", **box._asdict(), rx=rounding, fill=colour)
    disc = {"cx": x, "cy": y, "r": box.width / 2, "fill": colour}
    if shape.seat is None:
        return svg.shape("circle", **disc)
    rim = {"stroke": _COLOURS["light"], "stroke_width": box.width / 30}  # so that a piece shows on any square
    piece = svg.shape("circle", **disc, **rim, data_piece=f"{shape.seat} {box.width:g}")
    return svg.shape("g", piece, data_place=f"{x:g} {y:g}")
