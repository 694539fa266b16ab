"""Fowl Play's picture: a chicken's card and a wolf's, each with how many the deck holds, over the way to the goal."""

from games.fowl.rules import FowlRules
from games.geometry import svg
from games.geometry.svg import shape

_STRAW, _BROWN, _NIGHT, _FUR = "#f8e7b4", "#5d4000", "#33363d", "#c9ccd3"
_CHICKEN = (
    shape("path", d="M-3 9v7m-3 0h5M4 9v7m-3 0h5", stroke=_BROWN, stroke_width=1.3, fill="none"),
    shape("path", d="M5 -16q0 -6 3 -4q2 -4 4 0q4 -1 2 5Z", fill=svg.RED),
    shape("path", d="M14 -14l6 2.5l-6 2.5Z", fill="#e8963a"),
    shape(
        "path",
        d="M-17 -12Q-8 -3 2 -6Q2 -18 10 -17Q16 -16 15 -7Q17 10 0 11Q-16 10 -17 -12Z",
        fill=svg.WHITE,
        stroke=_BROWN,
        stroke_width=1.1,
    ),
    shape("circle", cx=10.5, cy=-12.5, r=1.1, fill=_BROWN),
)
_WOLF = (
    shape("path", d="M-14 -20L-5 -11H5L14 -20L15 -5L19 2L8 9L4 16H-4L-8 9L-19 2L-15 -5Z", fill=_FUR),
    shape("path", d="M-11 -4L-3 0L-8 1ZM11 -4L3 0L8 1ZM-3 10H3L0 14Z", fill=_NIGHT),
)


def draw(rules: FowlRules) -> str:
    track = [_bar(92, svg.SEAM), _bar(58, svg.RED)]
    flag = [shape("rect", x=-14, y=-8, width=28, height=16, rx=8, fill=svg.RED), _number(rules.goal, 4, svg.WHITE)]
    shapes = [*_cards(rules.chickens, rules.wolves), svg.moved(4, 92, track), svg.moved(106, 95, flag)]
    return svg.document(124, 104, shapes)


def draw_table(goal: int, chickens: int, wolves: int, lanes: list[tuple[int, int]]) -> str:
    """The cards that are left, over each player's score and turn total."""
    shapes = _cards(chickens, wolves)
    for seat, (score, total) in enumerate(lanes):
        bars = [_bar(80, svg.SEAM), _bar(80 * (score + total) / goal, svg.GOLD), _bar(80 * score / goal, svg.RED)]
        figure = svg.moved(102, 0, [_number(f"{score}+{total}" if total else score, 7, "#8f8168")])
        shapes.append(svg.moved(4, 90 + 14 * seat, [*bars, figure]))
    return svg.document(124, 114, shapes)


def face(card: str) -> str:
    """The animal on a card, which is a chicken or a wolf."""
    return svg.document(42, 42, [svg.moved(21, 23, _WOLF if card == "wolf" else _CHICKEN)])


def _bar(width: float, fill: str) -> str:
    return shape("rect", width=width, height=6, rx=3, fill=fill)


def _cards(chickens: int, wolves: int) -> list[str]:
    return [
        svg.moved(89, 42, _card(_WOLF, wolves, _NIGHT, svg.WHITE), 8),
        svg.moved(36, 42, _card(_CHICKEN, chickens, _STRAW, _BROWN), -8),
    ]


def _card(animal: tuple[str, ...], count: int, face: str, ink: str) -> list[str]:
    card = shape("rect", x=-27, y=-37, width=54, height=74, rx=6, fill=face, stroke="#8f8168", stroke_width=0.8)
    return [card, svg.moved(0, -8, animal), _number(f"×{count}", 28, ink)]


def _number(text: object, y: int, ink: str) -> str:
    font = {"font_family": "sans-serif", "font_size": 11, "font_weight": 700}
    return shape("text", text, y=y, fill=ink, text_anchor="middle", **font)
