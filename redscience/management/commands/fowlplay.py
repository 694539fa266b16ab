import math
import sys
from typing import Any, cast

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import write_file
from common.files.sheets import read_sheet
from common.seeds import chosen_seed, derive
from curriculum.lab import experiments
from curriculum.lab.models import Experiment
from games import registry
from games.fowl.bot_kinds import TEMPERATURE
from games.fowl.compact_design import FUNCTIONS, MAX_BYTES, MIN_BYTES, TECHNIQUES, checked_design
from games.fowl.rules import STANDARD, STATE_COLUMNS, FowlRules, read_rules
from games.fowl.state_files import read_states
from players.models import Player
from redscience.management.base import Parser, RedscienceCommand, add_json, add_seed, within

MAX_MATCHES, MAX_SAMPLE = 100_000_000, 20_000_000
_PLAYER = "a bot's or AI's name, or FILE.py:Class"
_RULES = {
    "goal": "the score that wins",
    "chickens": "in the deck",
    "wolves": "in the deck",
    "komi": "the second player's head start",
}


class Command(RedscienceCommand):
    help = "Solve Fowl Play, evaluate its players, and compress optimal play."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, parser_class=Parser)

        def action(name: str, words: str, *adders: Any) -> CommandParser:
            made = actions.add_parser(name, help=words, description=words, allow_abbrev=False)
            for add in adders:
                add(made)
            return made

        value = action("value", "the mover's exact chance of winning", _add_rules, add_json)
        value.add_argument(
            "state",
            nargs="*",
            type=int,
            metavar="I J K W C",
            help="the mover's score, the opponent's, the turn total, and wolves and chickens drawn since the shuffle",
        )
        value.add_argument("--file", help="CSV or .xlsx with the columns i, j, k, w and c, instead of one state")

        action("evaluate", "A's exact chances against B", _add_pair, _add_rules, add_json)
        simulate = action("simulate", "A's chances against B, sampled", _add_pair, _add_rules, add_seed, add_json)
        simulate.add_argument("-n", type=int, default=10_000, help="matches, half from each seat (default: 10000)")

        compress = action("compress", "train and save a compact player", add_seed, add_json)
        compress.add_argument("--technique", required=True, help=" or ".join(TECHNIQUES))
        compress.add_argument("--bytes", type=int, required=True, help=f"its limit, from {MIN_BYTES} to {MAX_BYTES}")
        compress.add_argument("--name", required=True)
        compress.add_argument("--function", default="policy", help=f"{' or '.join(FUNCTIONS)} (default: policy)")

        softmax = action("softmax", "save a player that errs as much as you choose", add_json)
        softmax.add_argument("--temperature", type=float, required=True, help=TEMPERATURE.hint)
        softmax.add_argument("--name", required=True)

        export = action("export-c", "write a compact player as C99", add_json)
        export.add_argument("name")
        export.add_argument("file")

        table = action("table", "write a function of optimal play as CSV", _add_rules, add_seed, add_json)
        table.add_argument("function", type=str.lower, choices=("v", "q", *FUNCTIONS))
        table.add_argument("file")
        table.add_argument("--sample", type=int, metavar="N", help="only so many rows, chosen evenly")

        play = action("play", "a match in the terminal; it is not recorded", _add_rules, add_seed)
        play.add_argument("name", help=_PLAYER)
        play.add_argument("--second", action="store_true", help="let the opponent start")

    def handle(self, *, action: str, **options: Any) -> None:
        rules = read_rules({field: options[field] for field in _RULES if field in options})
        getattr(self, f"_{action.replace('-', '_')}")(rules=rules, **options)

    def _value(self, *, rules: FowlRules, state: list[int], file: str | None, json: bool, **_: Any) -> None:
        if len(state) != (len(STATE_COLUMNS) if file is None else 0):
            raise Refusal("Give either the five numbers I J K W C, or --file.")
        if file is None:
            rules.check_state(*state)
        states = [state] if file is None else read_states(rules, read_sheet(file))

        import numpy as np

        from games.fowl.bots.solver import solution

        chances = solution(rules).action_chances(np.array(states).reshape(-1, len(STATE_COLUMNS)).T)
        keys = "value", "q_draw", "q_hold"
        rows = [
            [None if math.isnan(x) else x for x in row] for row in np.vstack([np.fmax(*chances), chances]).T.tolist()
        ]
        if json:
            values = [dict(zip(keys, row, strict=True)) for row in rows]
            self.write_json(values[0] if file is None else values)
        else:
            figures = ([None if x is None else f"{x:.12f}" for x in row] for row in rows)
            self.write_table([*STATE_COLUMNS, *keys], ([*a, *b] for a, b in zip(states, figures, strict=True)))

    def _evaluate(self, *, rules: FowlRules, a: str, b: str, json: bool, **_: Any) -> None:
        from curriculum.lab.contestants import contestant
        from games.fowl.bots.evaluator import evaluate

        chances = evaluate(rules, contestant(a, rules), contestant(b, rules))
        words = "{mean:.4%} against {b}: {first:.4%} moving first, and {second:.4%} moving second."
        figures = chances._asdict() | {"mean": chances.mean}
        self._report(json, figures, f"{a} wins {words.format(b=b, **figures)}")

    def _simulate(self, *, rules: FowlRules, a: str, b: str, n: int, seed: int | None, json: bool, **_: Any) -> None:
        matches = within("-n", n, 2, MAX_MATCHES)
        seed = chosen_seed(seed)

        from curriculum.lab.contestants import contestant
        from games.fowl.bots.simulator import simulate

        pair = (contestant(name, rules, derive(seed, "player", place)) for place, name in enumerate((a, b)))
        chances, (low, high) = simulate(rules, next(pair), next(pair), matches, seed)
        self._report(
            json,
            chances._asdict() | {"mean": chances.mean, "interval": [low, high], "matches": matches, "seed": seed},
            f"{a} won {chances.mean:.2%} of {matches:,} matches against {b} (95% interval {low:.2%} to {high:.2%}): "
            f"{chances.first:.2%} moving first, and {chances.second:.2%} moving second.",
        )

    def _compress(self, *, technique: str, function: str, name: str, json: bool, **options: Any) -> None:
        design = checked_design(technique, function, options["bytes"], chosen_seed(options["seed"]))
        made, player = _finished(experiments.start_compact(name, design))
        self._report(
            json,
            {"name": player.name, "bytes": made.size, "mean": made.strength, "seed": made.seed, **player.sliders},
            f"Saved {player}. It takes {made.size:,} bytes, and wins {made.strength:.2%} against Optimal.",
        )

    def _softmax(self, *, temperature: float, name: str, json: bool, **_: Any) -> None:
        made, player = _finished(experiments.start_softmax(name, temperature))
        figures = {"name": player.name, "mean": made.strength}
        self._report(json, figures, f"Saved {player}. It wins {made.strength:.2%} against Optimal.")

    def _export_c(self, *, name: str, file: str, json: bool, **_: Any) -> None:
        from games.fowl.compact.c_source import c_source

        player = Player.named(name)
        compact = experiments.compact_of(player)
        write_file(file, [c_source(player.name, compact).encode()])
        size = len(compact.parameters)
        self._report(json, {"bytes": size}, f"Wrote {player}, with {size:,} bytes of parameters, to {file}.")

    def _table(self, *, rules: FowlRules, function: str, file: str, sample: int | None, **options: Any) -> None:
        from games.fowl.bots.functions import FunctionTable

        sample = None if sample is None else within("--sample", sample, 1, MAX_SAMPLE)
        table = FunctionTable(rules, function, sample, chosen_seed(options["seed"]))
        write_file(file, table.lines())
        self._report(options["json"], {"rows": table.rows}, f"Wrote {table.rows:,} rows to {file}.")

    def _play(self, *, rules: FowlRules, name: str, second: bool, seed: int | None, **_: Any) -> None:
        from curriculum.lab.contestants import contestant
        from games.fowl.game import FowlGame
        from games.fowl.terminal import TerminalMatch

        seed = chosen_seed(seed)
        match = TerminalMatch(cast(FowlGame, registry.load(rules)), int(second), self._ask, self.stdout.write)
        match.play(name, contestant(name, rules, seed), seed)

    def _ask(self, question: str) -> str:
        self.stdout.write(question, ending="")
        self.stdout.flush()
        try:
            line = sys.stdin.readline()
        except KeyboardInterrupt:
            return "quit"
        except UnicodeDecodeError:
            return ""
        if not line:
            self.stdout.write("")
            raise Refusal("The input ended before the match did.")
        return line

    def _report(self, json: bool, figures: dict[str, Any], words: str) -> None:
        if json:
            self.write_json(figures)
        else:
            self.stdout.write(words)


def _add_rules(parser: CommandParser) -> None:
    for field, words in _RULES.items():
        default = getattr(STANDARD, field)
        parser.add_argument(f"--{field}", type=int, default=default, metavar="N", help=f"{words} (default: {default})")


def _add_pair(parser: CommandParser) -> None:
    for name in "ab":
        parser.add_argument(name, metavar=name.upper(), help=_PLAYER)


def _finished(experiment: Experiment) -> tuple[Experiment, Player]:
    from redscience.management import foreground

    now = Experiment.objects.filter(pk=experiment.pk).select_related("player")
    try:
        foreground.finish(experiment.work, lambda: next(map(experiments.progress, now.all()), None))
    except Refusal:
        experiments.stop(experiment)
        raise
    if (made := now.first()) is None or made.player is None:
        raise Refusal(f"Somebody stopped the training of {experiment.name}.")
    return made, made.player
