"""Azul's picture: the factories, over a player's pattern lines and wall."""

from games import svg
from games.azul.layout import FACTORIES, FACTORY_SIZE, SIDE
from games.svg import shape

_GLAZES = ("#2565c7", "#f4be32", "#cb2f36", "#25272d", "#fbfdfd")  # by colour
_HOLLOW = "#d9c9ab"
_WIDTH, _FACTORY = 2 * SIDE + 1.3, 2.1


def draw(rules: object) -> str:
    player = [shape("rect", x=-0.4, y=-0.4, width=_WIDTH, height=SIDE + 0.8, rx=0.35, fill=svg.WOOD)]
    for row in range(SIDE):
        for place in range(row + 1):
            player.append(_tile(SIDE - 1 - place, row, _GLAZES[2 * row % SIDE] if place <= row // 2 else _HOLLOW))
        for colour, glaze in enumerate(_GLAZES):
            column = (row + colour) % SIDE
            laid = abs(row - 2) + abs(column - 2) <= 1 + row % 2 and colour != 2 * row % SIDE
            player.append(_tile(SIDE + 0.5 + column, row, glaze, 1 if laid else 0.22))
    pitch = (_WIDTH - _FACTORY) / (FACTORIES - 1)
    factories = [svg.moved(number * pitch, 0, _factory(number)) for number in range(FACTORIES)]
    return svg.document(_WIDTH, _FACTORY + SIDE + 1.2, [*factories, svg.moved(0.4, _FACTORY + 0.8, player)])


def _factory(number: int) -> list[str]:
    tiles = [_tile(each % 2, each // 2, _GLAZES[(number + each * each) % SIDE]) for each in range(FACTORY_SIZE)]
    plate = shape("rect", width=_FACTORY, height=_FACTORY, rx=0.7, fill=svg.WOOD)
    return [plate, shape("g", "".join(tiles), transform="translate(.3 .3) scale(.75)")]


def _tile(x: float, y: float, glaze: str, opacity: float = 1) -> str:
    return shape("rect", x=x + 0.06, y=y + 0.06, width=0.88, height=0.88, rx=0.13, fill=glaze, opacity=opacity)
