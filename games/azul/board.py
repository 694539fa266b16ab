"""A position of Azul, laid out for its template. A move takes two clicks: the tiles, and then a line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from games.azul import engine, notation, scoring, variations, wall
from games.azul.engine import DROPPED, FLOOR, LINES, MARKER, SCORE, SOURCES, WALL, held
from games.azul.layout import CENTRE, COLOUR_NAMES, DEAL, FACTORIES, FLOOR_COSTS, FLOOR_LINE, LETTERS, SIDE
from games.azul.notation import LINE_TEXTS, colours_in, counted
from games.kernel import MOVER, OVER

HEAT_LEVELS = 5
MARKER_TILE = "marker"
_MOVE = re.compile(r"\b([1-5C]):([BYRKW]):([1-5F])\b")


@dataclass
class Click:
    """What a click selects, with an adviser's score for it or for the best move that it begins."""

    pick: str
    id: str
    label: str
    selected: bool = False
    whole: bool = False  # whether it is a legal move
    focused: bool = False
    score: float | None = None
    heat: int = 0  # from 1, the worst of the legal moves, to HEAT_LEVELS


@dataclass
class Pile:
    """A tile of a factory, or all the tiles of one colour in the centre."""

    colour: str
    count: int
    click: Click | None
    leading: bool  # the first of its colour there: the one that shows the score and that the keyboard reaches


@dataclass
class Source:
    name: str
    label: str
    piles: list[Pile]
    marker: bool
    last: bool


@dataclass
class Slot:
    tile: str = ""  # a colour's name, or MARKER_TILE
    ghost: bool = False  # the selected move would bring it
    cost: int = 0


@dataclass
class Line:
    """A pattern line or the floor."""

    label: str
    place: str
    slots: list[Slot]
    last: bool
    click: Click | None = None
    loss: int = 0  # what the floor would cost more, if the chosen tiles came here


@dataclass
class Spot:
    colour: str
    place: str
    tiled: bool
    earned: int = 0  # in the round just scored
    due: int = 0  # when this round ends


@dataclass
class Side:
    name: str
    score: int
    if_ended: int
    to_move: bool
    rows: list[tuple[Line, list[Spot], str]]  # with the wall's row in words
    floor: Line
    breakdown: scoring.Breakdown | None


@dataclass
class Board:
    round: int
    scored_round: int  # the last one, or 0
    just_scored: bool
    last_round: bool
    begun: bool  # before the first deal, one blank board stands for the game
    over: bool
    bag: list[tuple[str, int]]
    lid: int
    sources: list[Source]
    sides: list[Side] = field(default_factory=list)
    prompt: str = ""
    refusal: str = ""

    def reword(self, text: str) -> str:
        """The text, with each move in words."""
        return _MOVE.sub(_move_in_words, text)


def _move_in_words(move: re.Match[str]) -> str:
    source = notation.source_name(notation.SOURCE_TEXTS.index(move[1]))
    line = "the floor" if LINE_TEXTS.index(move[3]) == FLOOR_LINE else f"line {move[3]}"
    return f"{COLOUR_NAMES[LETTERS.index(move[2])]} from {source} to {line}"


def draw(state: np.ndarray, last_move: int | None, offered: Mapping[int, float | None], pick: str) -> Board:
    offered = {move: score for move, score in offered.items() if move < DEAL}
    last = engine.parts(last_move) if last_move is not None and last_move < DEAL and state[MOVER] >= 0 else None
    over = state[MOVER] == OVER
    round_number = int(state[engine.ROUND])
    untouched = np.count_nonzero(state[SOURCES:][:FACTORIES])
    table = Board(
        round=round_number,
        scored_round=round_number if over else round_number - 1,
        just_scored=bool(state[MOVER] < 0 or (untouched >= FACTORIES - 1 and state[MARKER] == engine.NOBODY)),
        last_round=any(wall.completed(_wall_if_ended(state, seat))[0] for seat in range(2)),
        begun=bool(round_number > 1 or state[engine.DEALT]),
        over=over,
        bag=[(name, held(int(state[engine.BAG]), colour)) for colour, name in enumerate(COLOUR_NAMES)],
        lid=engine.size(int(state[engine.LID])),
        sources=[_source(state, source, offered, pick, last) for source in range(CENTRE + 1)],
    )
    after = state.copy()
    selected = next((move for move in offered if notation.move_text(move) == pick), None)
    if selected is not None:
        engine.take(after, selected)
    for seat in range(2):
        last_line = last[2] if last and seat != state[MOVER] else None
        table.sides.append(_side(table, state, after, seat, last_line))
    if offered:
        _add_line_clicks(table, state, offered, pick)
    return table


def _wall_if_ended(state: np.ndarray, seat: int) -> int:
    return wall.tiled(int(state[WALL + seat]), int(state[LINES + seat]))[0]


def _rate(click: Click, moves: list[int], offered: Mapping[int, float | None]) -> Click:
    scores = [score for score in offered.values() if score is not None]
    click.score = max((score for move in moves if (score := offered.get(move)) is not None), default=None)
    if click.score is not None and (spread := max(scores) - min(scores)) > 1e-9:
        click.heat = 1 + round((click.score - min(scores)) / spread * (HEAT_LEVELS - 1))
    return click


def _source(
    state: np.ndarray, source: int, offered: Mapping[int, float | None], pick: str, last: tuple[int, int, int] | None
) -> Source:
    heap = int(state[SOURCES + source])
    name = notation.source_name(source)
    piles = []
    for colour in sorted(set(colours_in(heap))):
        text = notation.tiles_text(source, colour)
        tiles = held(heap, colour)
        moves = [move for move in offered if engine.parts(move)[:2] == (source, colour)]
        for copy in range(1 if source == CENTRE else tiles):
            label = f"{tiles} {COLOUR_NAMES[colour]} from {name}"
            click = _rate(Click(text, f"take-{source}-{colour}-{copy}", label, pick.startswith(text)), moves, offered)
            piles.append(Pile(COLOUR_NAMES[colour], tiles, click if moves else None, copy == 0))
    marker = source == CENTRE and state[MARKER] == engine.NOBODY and state[MOVER] != OVER
    label = f"{name.capitalize()}: {_in_words(heap) or 'empty'}{', and the marker' if marker else ''}"
    return Source(notation.SOURCE_TEXTS[source], label, piles, marker, last is not None and last[0] == source)


def _in_words(heap: int) -> str:
    return ", ".join(f"{held(heap, colour)} {name}" for colour, name in enumerate(COLOUR_NAMES) if held(heap, colour))


def _side(table: Board, state: np.ndarray, after: np.ndarray, seat: int, last_line: int | None) -> Side:
    """One player's board. `after` is the state with the selected move made, or the same as `state`."""
    tiles, lines = int(state[WALL + seat]), int(after[LINES + seat])
    breakdown = scoring.last_breakdown(state, seat) if table.scored_round else None
    spots = [[Spot("", "", False)] * SIDE for _ in range(SIDE)]
    rows = []
    for row in range(SIDE):
        for colour, name in enumerate(COLOUR_NAMES):
            place = variations.wall_place(seat, row, colour)
            spots[row][wall.column_of(row, colour)] = Spot(name, place, bool(tiles & wall.spot(row, colour)))
        name = COLOUR_NAMES[wall.line_colour(lines, row)]
        count = wall.line_tiles(int(state[LINES + seat]), row)
        slots = [Slot(name, i >= count) if i < wall.line_tiles(lines, row) else Slot() for i in range(row + 1)]
        label = f"Line {row + 1}: {f'{count} {name} of {row + 1}' if count else 'empty'}"
        words = f"Wall row {row + 1}: {', '.join(spot.colour for spot in spots[row] if spot.tiled) or 'empty'}"
        rows.append((Line(label, variations.line_place(seat, row), slots, row == last_line), spots[row], words))
    due = scoring.tile_items(tiles, _wall_if_ended(after, seat))
    for item in due:
        spots[item.row][item.column].due = item.points
    for item in breakdown.items if breakdown and table.just_scored else ():
        if item.colour:
            spots[item.row][item.column].earned = item.points
    score = int(state[SCORE + seat])
    return Side(
        name=variations.SEAT_NAMES[seat],
        score=score,
        if_ended=wall.scored(score, sum(item.points for item in due), int(after[FLOOR + seat])),
        to_move=state[MOVER] == seat,
        rows=rows,
        floor=_floor(state, after, seat, last_line == FLOOR_LINE),
        breakdown=breakdown,
    )


def _floor(state: np.ndarray, after: np.ndarray, seat: int, last: bool) -> Line:
    dropped, taken = int(state[DROPPED + seat]), int(state[FLOOR + seat])
    slots = [Slot(MARKER_TILE)] if state[MARKER] == seat else []
    slots += [Slot(COLOUR_NAMES[colour]) for colour in colours_in(dropped)]
    slots += [Slot(MARKER_TILE, True)] if after[MARKER] == seat != state[MARKER] else []
    slots += [Slot(COLOUR_NAMES[colour], True) for colour in colours_in(int(after[DROPPED + seat]) - dropped)]
    slots += [Slot() for _ in FLOOR_COSTS[len(slots) :]]
    for slot, cost in zip(slots, FLOOR_COSTS, strict=False):  # the marker may come as an eighth, which is free
        slot.cost = cost
    label = f"Floor: {counted(taken, 'space')} taken{', with the marker' if state[MARKER] == seat else ''}"
    return Line(label, variations.floor_place(seat), slots, last)


def _add_line_clicks(table: Board, state: np.ndarray, offered: Mapping[int, float | None], pick: str) -> None:
    """Make every line answer a click, once tiles are chosen: with the move, or with the rule that forbids it."""
    takes = {engine.parts(move)[:2] for move in offered}
    chosen = next((take for take in takes if pick.startswith(notation.tiles_text(*take))), None)
    table.prompt = "Choose tiles from a factory or the centre."
    if chosen is None:
        return
    source, colour = chosen
    seat = state[MOVER]
    side = table.sides[state[MOVER]]
    tiles = counted(held(int(state[SOURCES + source]), colour), f"{COLOUR_NAMES[colour]} tile")
    table.prompt = f"Choose a line for {tiles}. Red is what it costs."
    lines = [*(row[0] for row in side.rows), side.floor]
    for number, line in enumerate(lines):
        move = engine.move_of(source, colour, number)
        reason = notation.barred(state, colour, number)
        text = notation.move_text(move)
        click = Click(text, f"line-{LINE_TEXTS[number]}", line.label, text == pick, move in offered)
        line.click = _rate(click, [move], offered)
        if reason:
            click.label += f". Not allowed. {reason}"
            table.refusal = reason if click.selected else table.refusal
            continue
        after = state.copy()
        engine.take(after, move)
        line.loss = wall.penalty(int(after[FLOOR + seat])) - wall.penalty(int(state[FLOOR + seat]))
        cost = f", at a floor cost of {line.loss}" if line.loss else ""
        click.label += f". Put {tiles} here{cost}"
        if click.selected:
            where = "the floor" if number == FLOOR_LINE else f"line {number + 1}"
            table.prompt = f"{tiles} to {where}{cost}. Tap it again to play."
    clicks = [line.click for line in lines if line.click]
    if not any(click.selected for click in clicks):  # this spares the keyboard the rest of the tiles
        next((click for click in clicks if click.whole), clicks[0]).focused = True
