"""A bot's analysis of a position, as the command line and the API give it."""

import time
from collections.abc import Sequence
from typing import Any

from common.errors import Refusal
from common.names import name_key, unknown
from games.models import RuleSet
from players import directory
from players.ai import context
from players.models import Player

SHIFTS_SHOWN = 8
EXPLAINED_FEATURES = 2_000_000  # where the moves have more in all, only the best and the selected one get reasons
CUT_SHORT = "The search was cut short, since this game is slow to simulate. Its scores are rough."


def analysis(
    game: RuleSet,
    bot: Player,
    moves: Sequence[str],
    subtle: bool = False,
    rare: bool = False,
    flag: str = context.FLAGS[0],
    select: str | None = None,
    threshold: float | None = None,
) -> dict[str, Any]:
    from games.position import Position  # these load the engine
    from games.records.replay import play_numbered, spelled_out
    from players.policies.interface import Viewpoint
    from players.policies.reasons import Certainties, Reasons

    directory.check_ready_for(bot, game)
    if threshold is not None and not -1 <= threshold <= 1:
        raise Refusal(f"A threshold is a number from −1 to 1, not {threshold:g}.")
    impulses = (context.SUBTLE * subtle) | (context.RARE * rare)
    situation = context.pack(impulses, [_flag(flag)] * (game.rules.players - 1))
    position = Position.start(game.engine)
    for number, text in enumerate(spelled_out(position, moves), 1):
        position = play_numbered(position, number, text)
    if position.over:
        raise Refusal("The match is over after those moves, so there is no move to score.")
    if position.mover is None:
        event = position.game.move_text(position.chance_event(0))
        raise Refusal(f"Chance comes next, so there is no move to score. Add what it brings, such as {event}.")
    version = bot.kind.version(game)
    viewpoint = Viewpoint(position, bot.kind.policy(game, version), situation, int(time.time()))
    judgements = viewpoint.judgements()
    selected = judgements[0].move if select is None else position.read(select)
    reasons = Reasons(viewpoint, judgements)
    count = EXPLAINED_FEATURES // (position.game.max_row + 1_000)
    explained = {move: reasons.of(move) for move in {selected, *(each.move for each in judgements[:count])}}
    certainties = Certainties(position)
    return {
        "moves": [
            {"move": position.game.move_text(each.move)}
            | {key: getattr(each, key) for key in ("score", "t_score", "s_score", "faith_factor", "probabilities")}
            | {"certain": certainties.of(each.move) if each.move in explained else []}
            | {"reasons": [{"words": one.words, "shift": one.shift} for one in explained.get(each.move, ())]}
            | ({"line": [*map(position.game.move_text, each.line)]} if each.line else {})
            for each in judgements
        ],
        "selected": position.game.move_text(selected),
        "sensitivity": [
            {"property": each.words, "shift": each.shift} for each in viewpoint.shifts(selected)[:SHIFTS_SHOWN]
        ],
        "highest_score": viewpoint.policy.highest_score,
        "automatic": None if threshold is None else judgements[0].score > threshold,
        "cut_short": judgements[0].cut_short,
        "note": CUT_SHORT if judgements[0].cut_short else bot.kind.note(game, version),
    }


def _flag(name: str) -> int:
    keys = [name_key(flag) for flag in context.FLAGS]
    if (key := name_key(name.replace("-", " "))) not in keys:
        raise unknown("flag", name, context.FLAGS)
    return keys.index(key)
