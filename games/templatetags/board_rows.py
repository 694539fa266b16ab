"""A board's cells as HTML. A template loop over 361 of them would be most of a move's time.

Nothing here is a user's text: names are coordinates, and colours come from a fixed list.
"""

from collections.abc import Callable, Mapping

from django import template
from django.utils.safestring import SafeString

from common.web.tags import figure
from games.geometry import moves
from games.geometry.board import Cell

register = template.Library()


@register.simple_tag(takes_context=True)
def board_rows(context: template.Context, layer: list[tuple[int, list[Cell]]], hexes: bool) -> SafeString:
    """The page may give `still`, the `recent` moves, and `marks`: the sensitivity analysis's shifts by place."""
    recent = [*map(moves.ends, context.get("recent") or ())]
    traces = {source: "left" for source, _ in recent} | {space: "last" for _, space in recent}
    reword = context["board"].reword
    still = bool(context.get("still"))
    marks = context.get("marks") or {}
    rows = []
    for number, cells in layer:
        indent, span = (f' colspan="{number + 1}"', ' colspan="2"') if hexes else ("", "")
        drawn = "".join([_cell(cell, span, still, traces, marks, reword) for cell in cells])
        rows.append(f'<tr><th scope="row"{indent}>{number}</th>{drawn}</tr>')
    return SafeString("".join(rows))


def _cell(
    cell: Cell,
    span: str,
    still: bool,
    traces: Mapping[int | None, str],
    marks: Mapping[str, float],
    reword: Callable[[str], str],
) -> str:
    trace = traces.get(cell.space) or ("last" if cell.last else "")
    classes = ["cell", trace]
    said = [cell.name, cell.piece and reword(cell.piece), "last move" if trace == "last" else ""]
    inside = ""
    if cell.locked:
        classes.append("locked")
        said.append("locked")
    if cell.reachable:
        classes.append("reachable")
        said.append("within reach")
    if cell.edges:
        classes += [f"edge-{edge}" for edge in cell.edges]
    if cell.taken:
        classes.append("taken")
        said.append("would be captured")
    if cell.in_line:
        classes.append("in-line")
        said.append("in the line")
    if cell.piece:
        inside = f'<i class="piece {cell.piece}" data-piece="{cell.piece}"></i>'
    elif cell.ghost:
        inside = f'<i class="piece ghost {cell.ghost}"></i>'
    if cell.score is not None:
        score = figure(cell.score, "z.2f")
        classes.append(f"heat-{cell.heat}")
        said.append(f"{'best score' if cell.piece and not cell.reachable else 'score'} {score}")
        inside += f'<b class="score">{score}</b>'
    if (shift := marks.get(f"space {cell.name}")) is not None:
        classes.append("marked")
        said.append(f"shift {figure(shift, '+.2f')}")
        inside += f'<b class="shift">{figure(shift, "+z.2f")}</b>'
    if cell.selected:
        classes.append("selected")
        said.append("selected")
    label = ", ".join(filter(None, said))
    common = f'id="space-{cell.space}" aria-label="{label}"' + (f' title="{label}"' if cell.score is not None else "")
    if cell.pick and not still:
        # The board lies inside the form "pick". Browsers are slow to tie hundreds of buttons to a form by its id.
        target = 'type="submit" form="accept"' if cell.accepts else f'name="pick" value="{cell.pick}"'
        if cell.placing and not inside.startswith("<i"):
            target += f' data-placing="{cell.placing}"'
        content = f"<button {common} {target}>{inside}</button>"
    else:
        content = f'<span role="img" {common}>{inside}</span>'
    return f'<td class="{" ".join(filter(None, classes))}" data-space="{cell.name}"{span}>{content}</td>'
