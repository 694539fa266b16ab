from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import read_text, write_file
from common.names import quoted
from common.seeds import chosen_seed
from curriculum.lab import azul_series
from curriculum.lab.azul_series import Pairing, contender
from games.azul import bot_kinds
from redscience.management import foreground
from redscience.management.base import Parser, RedscienceCommand, add_json, within

MAX_MATCHES = 1_000_000
NODES = bot_kinds.KINDS["azul-master"].options["nodes"]
RIVALS = ("minimax", "greedy", "score")


class Command(RedscienceCommand):
    help = "Repeat the tables of the report on Azul, measure Azul-Master, or learn its weights again."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, parser_class=Parser)

        tables = actions.add_parser("tables", help="play the report's pairings", allow_abbrev=False)
        master = actions.add_parser("master", help="play Azul-Master against its rivals", allow_abbrev=False)
        master.add_argument("--against", choices=RIVALS, help="only this one; score is Master without its weights")
        master.add_argument("--nodes", type=int, default=NODES.default, help=NODES.hint)
        master.add_argument("--weights", metavar="FILE", help="from `azul learn`, in place of its own")
        for series in (tables, master):
            series.add_argument("-n", "--matches", type=int, default=400, help="for each pairing")
            add_json(series)

        learn = actions.add_parser("learn", help="learn Azul-Master's weights by TD-leaf", allow_abbrev=False)
        learn.add_argument("file", help="where to write them, as JSON")
        learn.add_argument("-n", "--matches", type=int, default=bot_kinds.LEARNING_MATCHES, help="of self-play")
        learn.add_argument("--nodes", type=int, default=bot_kinds.LEARNING_NODES, help=NODES.hint)
        for action in (tables, master, learn):
            action.add_argument("--seed", type=int, default=bot_kinds.LEARNING_SEED, help="a seed repeats its result")

    def handle(self, *, action: str, matches: int, seed: int, **options: Any) -> None:
        if "nodes" in options:
            within("--nodes", options["nodes"], int(NODES.low), int(NODES.high))
        getattr(self, f"_{action}")(within("--matches", matches, 1, MAX_MATCHES), chosen_seed(seed), **options)

    def _tables(self, matches: int, seed: int, *, json: bool, **_: Any) -> None:
        self._play([*azul_series.report_pairings()], matches, seed, json)

    def _master(self, matches: int, seed: int, *, nodes: int, weights: str | None, **options: Any) -> None:
        from games.azul.bots.weights import read
        from players.policies.bots import FamilyBotPolicy

        master = contender("Master", nodes=nodes)
        if weights:
            parameters = cast(FamilyBotPolicy, master.policy).parameters._replace(knowledge=read(read_text(weights)))
            master = master._replace(policy=FamilyBotPolicy(parameters))
        rivals = contender("Minimax"), contender("Greedy"), contender("Master", nodes=nodes, utility="score")
        chosen = [rival for key, rival in zip(RIVALS, rivals, strict=True) if options["against"] in (None, key)]
        self._play([Pairing(master, rival) for rival in chosen], matches, seed, options["json"])

    def _learn(self, matches: int, seed: int, *, file: str, nodes: int, **_: Any) -> None:
        from games.azul.bots import tdleaf, weights

        if not Path(file).resolve().parent.is_dir() or Path(file).is_dir():  # known before minutes of work are lost
            raise Refusal(f"Cannot write {quoted(file)}: it must be a file in a folder that exists.")
        with foreground.counting("Learning", matches) as advance:
            learned = tdleaf.learn(matches, nodes, seed, advance)
        text = weights.file_text(learned, {"matches": matches, "nodes": nodes, "seed": seed})
        write_file(file, [text.encode()])
        same = "They are the same as Azul-Master's." if text == weights.LEARNED.read_text() else ""
        self.stdout.write(f"Learned {len(learned):,} weights from {matches:,} matches. {same}".strip())

    def _play(self, pairings: Sequence[Pairing], matches: int, seed: int, as_json: bool) -> None:
        with foreground.counting("Playing", matches * len(pairings)) as advance:
            results = [azul_series.play_series(pairing, matches, seed, advance) for pairing in pairings]
        if as_json:
            self.write_json({"matches": matches, "seed": seed, "series": results})
            return
        header = "player", "against", "won", "drawn", "lost", "wins", "95% interval", "the report", "ms a move"
        self.write_table(header, map(_row, results))


def _row(result: dict[str, Any]) -> list[Any]:
    low, high = result["interval"]
    return [
        *(result[key] for key in ("player", "opponent", "wins", "draws", "losses")),
        f"{result['share']:.1%}",
        f"{100 * low:.1f}-{high:.1%}",
        result["reported"] and f"{result['reported']:.0%}",
        f"{1000 * result['seconds_a_move']:.3f}",
    ]
