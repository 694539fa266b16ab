"""Writing the SVG of a game's picture. Values go in as they are, so none may be a user's text."""

from collections.abc import Iterable

# A board's colours, which suit a light page and a dark one.
WOOD, SEAM, INK, WHITE, GOLD, RED, BLUE = "#ecdfc6", "#c4b394", "#24262b", "#fff", "#f5c84c", "#c22a35", "#1d62d1"
_MARGIN = 0.02  # of the longer side, so that outlines are not cut


def shape(tag: str, content: object = "", **attributes: object) -> str:
    """One element. An underscore in an attribute's name stands for a hyphen."""
    written = "".join(
        f' {name.replace("_", "-")}="{round(value, 3) if isinstance(value, float) else value}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{written}>{content}</{tag}>"


def moved(x: float, y: float, shapes: Iterable[str], turned: float = 0) -> str:
    """Shapes with their origin at a point, turned about it by so many degrees."""
    return shape("g", "".join(shapes), transform=f"translate({x:g} {y:g}) rotate({turned:g})")


def document(width: float, height: float, shapes: Iterable[str]) -> str:
    margin = _MARGIN * max(width, height)
    box = f"{-margin:g} {-margin:g} {width + 2 * margin:g} {height + 2 * margin:g}"
    return shape("svg", "".join(shapes), xmlns="http://www.w3.org/2000/svg", viewBox=box)
