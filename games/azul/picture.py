"""Azul's picture: the factories, over a player's pattern lines and wall."""

from typing import Any

from games.azul.layout import FACTORIES, FACTORY_SIZE, LETTERS, SIDE
from games.geometry import svg
from games.geometry.svg import shape

_GLAZES = ("#2565c7", "#f4be32", "#cb2f36", "#25272d", "#fbfdfd")  # by colour
_HOLLOW = "#d9c9ab"
_WIDTH, _FACTORY = 2 * SIDE + 1.3, 2.1


def draw(rules: object) -> str:
    lines = [LETTERS[2 * row % SIDE] * (row // 2 + 1) for row in range(SIDE)]
    laid = {
        (row, column)
        for row in range(SIDE)
        for column in range(SIDE)
        if abs(row - 2) + abs(column - 2) <= 1 + row % 2 and (column - row) % SIDE != 2 * row % SIDE
    }
    pitch = (_WIDTH - _FACTORY) / (FACTORIES - 1)
    factories = []
    for number in range(FACTORIES):
        tiles = "".join(LETTERS[(number + each * each) % SIDE] for each in range(FACTORY_SIZE))
        factories.append(svg.moved(number * pitch, 0, _plate(tiles)))
    player = svg.moved(0.4, _FACTORY + 0.8, _player(lines, laid))
    return svg.document(_WIDTH, _FACTORY + SIDE + 1.2, [*factories, player])


def draw_table(view: dict[str, Any]) -> str:
    """A position, from its view: the factories and the centre, over both players' boards."""
    pitch = _FACTORY + 0.3
    ink = {"fill": "#8f8168", "font_family": "sans-serif", "font_size": 0.9}
    shapes = [svg.moved(number * pitch, 0, _plate(tiles)) for number, tiles in enumerate(view["factories"])]
    shapes.append(svg.moved(FACTORIES * pitch + 0.5, 0, _plate(view["centre"], 10)))
    for seat, rows in enumerate(view["walls"]):
        laid = {(row, column) for row, tiles in enumerate(rows) for column, tile in enumerate(tiles) if tile != "."}
        words = (
            f"score {view['scores'][seat]}, floor {view['floors'][seat]}{', marker' if view['marker'] == seat else ''}"
        )
        player = [*_player(view["lines"][seat], laid), shape("text", words, y=SIDE + 1.4, **ink)]
        shapes.append(svg.moved(0.4 + seat * (_WIDTH + 0.5), _FACTORY + 0.8, player))
    return svg.document(2 * _WIDTH + 0.5, _FACTORY + SIDE + 2.6, shapes)


def _player(lines: list[str], laid: set[tuple[int, int]]) -> list[str]:
    """Pattern lines, and a wall that has tiles at these rows and columns."""
    shapes = [shape("rect", x=-0.4, y=-0.4, width=_WIDTH, height=SIDE + 0.8, rx=0.35, fill=svg.WOOD)]
    for row, tiles in enumerate(lines):
        for place in range(row + 1):
            shapes.append(_tile(SIDE - 1 - place, row, _glaze(tiles[place]) if place < len(tiles) else _HOLLOW))
        for colour, glaze in enumerate(_GLAZES):
            column = (row + colour) % SIDE
            shapes.append(_tile(SIDE + 0.5 + column, row, glaze, 1 if (row, column) in laid else 0.22))
    return shapes


def _plate(letters: str, abreast: int = 2) -> list[str]:
    tiles = [_tile(place % abreast, place // abreast, _glaze(letter)) for place, letter in enumerate(letters)]
    plate = shape("rect", width=_FACTORY + 0.75 * (abreast - 2), height=_FACTORY, rx=0.7, fill=svg.WOOD)
    return [plate, shape("g", "".join(tiles), transform="translate(.3 .3) scale(.75)")]


def _glaze(letter: str) -> str:
    return _GLAZES[LETTERS.index(letter)]


def _tile(x: float, y: float, glaze: str, opacity: float = 1) -> str:
    return shape("rect", x=x + 0.06, y=y + 0.06, width=0.88, height=0.88, rx=0.13, fill=glaze, opacity=opacity)
