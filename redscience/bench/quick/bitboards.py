"""Random matches on boards of up to 64 spaces, against a bitboard loop in C that is compiled for each game"""

import ctypes
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from common.errors import Refusal
from games import line, registry
from games.interface import Game
from games.line.layout import MAX_STEPS
from games.line.reading import read_rules
from games.line.rules import LineRules
from redscience.bench.figures import Figure, counted, rates

_STOCK = "Connect4 Tic-Tac-Toe 4on7sq Qubic-4 Treblecross15 3P-Notakto Wild-TTT-6sq3143 3P-MostWins-3x4 Tapatan"
GAMES: dict[str, dict[str, Any]] = {name: line.STOCK[name] for name in _STOCK.split()} | {
    "five on 8×8": {"sides": [8, 8], "line": 5},
    "four on 4×4 stacks of 4": {"board": "stacks", "sides": [4, 4, 4], "line": 4},
}
MATCHES, SEED = 200_000, 1


def measure() -> Iterator[Figure]:
    if not (compiler := shutil.which("cc")):
        raise Refusal("It needs a C compiler, as `cc`.")
    for name, record in GAMES.items():
        game = registry.load(rules := read_rules(record))
        with tempfile.TemporaryDirectory() as folder:
            peers = [_compiled(compiler, rules, Path(folder), by_shifts) for by_shifts in (0, 1)]
            loops: list[Callable[[], int]] = [partial(_ours, game), *peers]
            lengths = [loop() / MATCHES for loop in loops]
            if max(lengths) > 1.02 * min(lengths):
                raise Refusal(f"At {name} the loops play different games: their matches last {lengths} moves.")
            ours, *theirs = rates(*(counted(MATCHES, loop) for loop in loops), clock=time.process_time)
        yield Figure(name, ours, "matches a second", "the quicker of two loops in C", max(theirs), 1 / 3)


def _ours(game: Game) -> int:
    from games.playouts import play_at_random

    return play_at_random(game, MATCHES, SEED)[0]


def _compiled(compiler: str, rules: LineRules, folder: Path, by_shifts: int) -> Callable[[], int]:
    (folder / "rules.h").write_text(_header(rules))
    source = Path(__file__).with_suffix(".c")
    library = folder / f"loop{by_shifts}.so"
    flags = ["-O3", "-march=native", "-shared", "-fPIC", f"-DBY_SHIFTS={by_shifts}", f"-I{folder}"]
    done = subprocess.run([compiler, *flags, "-o", library, source], capture_output=True, text=True, check=False)
    if done.returncode:
        raise Refusal(f"The C compiler failed: {done.stderr.strip()}")
    play = ctypes.CDLL(str(library)).play
    play.restype = ctypes.c_int64
    return partial(play, ctypes.c_int64(MATCHES), ctypes.c_uint64(SEED), (ctypes.c_int64 * (rules.players + 1))())


def _header(rules: LineRules) -> str:
    grid = rules.grid
    length = rules.line or 0
    free = [space for space in range(grid.spaces) if space not in rules.locked]
    floor = grid.floor if grid.stacks else grid.spaces
    ways = [(x * sign, y * sign, z * sign) for x, y, z in grid.directions(diagonals=True) for sign in (1, -1)]
    strides = {way: way[0] + way[1] * grid.sides[0] + way[2] * grid.floor for way in ways}
    rising = [way for way in ways if strides[way] > 0]
    windows = grid.windows(length, diagonals=True) if length else []
    through = [[_mask(each) for each in windows if space in each] for space in range(grid.spaces)]
    width = max(1, *map(len, through))
    ground = [space for space in free if space < floor]
    constants = {
        "SPACES": grid.spaces,
        "FLOOR": floor,
        "PLAYERS": rules.players,
        "COLOURS": len(rules.reserve),
        "CHOSEN": rules.colours == "chosen",
        "LINE": length,
        "PLACEMENTS": min(len(free), sum(rules.reserve)),
        "STEPPING": rules.movement != "none",
        "MAX_STEPS": MAX_STEPS,
        "DIRECTIONS": len(rising),
        "WINDOW_COUNT": width,
        "OPEN_COUNT": len(ground),
    }
    arrays = {
        "int OPEN[]": ground,
        "int STRIDES[]": [strides[way] for way in rising],
        "uint64_t STARTS[]": [_mask(s for s in free if grid.shifted(s, way, length - 1) >= 0) for way in rising],
        "uint64_t GOES_ON[]": [_mask(s for s in free if grid.shifted(s, way) >= 0) for way in rising],
        "uint64_t NEAR[]": [_mask({grid.shifted(s, way) for way in ways} - {-1}) for s in range(grid.spaces)],
        "uint64_t WINDOWS[][WINDOW_COUNT]": [_braced(each + ["~0ULL"] * (width - len(each))) for each in through],
    }
    lines = [f"#define {name} {value:d}" for name, value in constants.items()]
    return "\n".join([*lines, *(f"static const {name} = {_braced(values)};" for name, values in arrays.items())])


def _mask(spaces: Iterable[int]) -> str:
    return f"{sum(1 << space for space in spaces):#x}ULL"


def _braced(values: Any) -> str:
    return "{" + ", ".join(map(str, values)) + "}"
