"""What a designer might change in a game that a report finds wanting. Each is something that the factory offers."""

from collections.abc import Iterator

from games.grid.rules import GridRules
from games.interface import Game
from games.line.rules import LineRules
from tournaments.report.findings import Findings, differ

MOSTLY_DRAWN = 0.5


def things_to_try(found: Findings, game: Game) -> list[str]:
    rules = game.rules
    if not isinstance(rules, GridRules | LineRules):
        return []
    tries: list[str] = []
    if found.favoured_seat is not None or found.solved in ("first", "second"):
        tries += _for_fairness(found, game, rules)
    if found.draws.low > MOSTLY_DRAWN:
        shorter = ", or fewer in a row" if rules.line and rules.line > 3 else ""
        tries.append(f"For fewer draws, try a larger board{shorter}.")
    elif found.levels_off:
        tries.append("For a game that rewards more thought, try a larger board.")
    return tries


def _for_fairness(found: Findings, game: Game, rules: GridRules | LineRules) -> Iterator[str]:
    first_leads = found.solved == "first" or (found.solved != "second" and found.favoured_seat == 0)
    pieces_help = isinstance(rules, GridRules) or (rules.colours, rules.line_outcome) == ("assigned", "wins")
    if not (first_leads and pieces_help):
        yield "Add or remove a row or a column, or lock a space. Who gets the last move often decides such a game."
        return
    if isinstance(rules, GridRules) and not rules.swap:
        yield "Tick Swap rule. The second player may then take over the first move, so a strong one does not pay."
    if rules.line and rules.line < max(rules.grid.sides):
        yield f"Ask for {rules.line + 1} in a row, which leaves more time to defend."
    if found.openings and differ(found.openings.outcomes):
        best = game.move_text(found.first_moves()[0][0])
        yield f"Rule out the best first move, {best}, by locking its space: click it on the board."
    yield "Give the second player a head start: choose its colour under the board, and click a space."
