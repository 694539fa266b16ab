"""Connect4 against OpenSpiel's MCTSBot: our MCTS with as many simulations, and an AI coached for 50,000 matches"""

import time
from collections.abc import Iterator

from games.models import RuleSet
from players.models import Player
from redscience.bench import fixtures, openspiel
from redscience.bench.figures import Figure

MATCHES = 400


def measure() -> Iterator[Figure]:
    for simulations in (100, 1_000):
        yield _series(Player.named(f"MCTS-{simulations}"), simulations, 45)
    ai = fixtures.coached_ai("Connect4", 50_000)
    for simulations in (100, 1_000):
        yield _series(ai, simulations, None)


def _series(player: Player, simulations: int, target: float | None) -> Figure:
    from games.position import Position
    from players.policies.interface import Viewpoint

    game = RuleSet.named("Connect4")
    counts = [0, 0, 0]
    policy = player.kind.current_policy(game)
    for match in range(MATCHES):
        position = Position.start(game.engine)
        state = openspiel.connect_four().new_initial_state()
        bot = openspiel.mcts_bot(simulations, match)
        seat = match % 2
        while not position.over:
            if position.mover == seat:
                viewpoint = Viewpoint(position, policy, 0, int(time.time()))
                column = game.engine.move_text(viewpoint.decision(64 * match + len(state.history())).move)
            else:
                column = str(bot.step(state) + 1)
            position = position.play(column)
            state.apply_action(int(column) - 1)
        counts[position.outcome_codes[seat]] += 1
    lost, drawn, won = counts
    work = f"{'the AI' if player.is_ai else player} against MCTSBot with {simulations:,}"
    detail = f"{won} won, {drawn} drawn, {lost} lost"
    return Figure(work, 100 * (won + drawn / 2) / MATCHES, "% score", target=target, detail=detail)
