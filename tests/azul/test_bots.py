import time
from types import SimpleNamespace

import numpy as np
import pytest

from curriculum.lab.azul_series import Pairing, contender, play_series
from games import registry
from games.azul import bot_kinds, engine
from games.azul.bots import evaluation, search, tdleaf, terms, thinking, weights
from games.azul.bots.evaluation import UNIT, Evaluation
from games.azul.bots.simple import score_now
from games.kernel import MOVER
from players.policies.bots import FamilyBotPolicy
from players.policies.interface import Viewpoint
from players.policies.runner import MatchSetup, play
from tests.azul.positions import choice, heap, set_up, side, turns, view

pytestmark = pytest.mark.filterwarnings("ignore:overflow")  # hashes wrap around, also when run as plain Python

DRAWS = ("BYRK", "WWYB", "RRKB", "YYYK", "WKRB"), ("KRYB", "BWYW", "RBKR", "KYYY", "BRKW")
EVERY_KIND = [
    ("Naive", {}),
    ("Greedy", {}),
    ("MCTS", {"iterations": 150}),
    ("MCTS", {"iterations": 30, "until": "game", "rollout": "naive"}),
    ("Minimax", {}),
    ("Minimax", {"utility": "bonuses"}),
    ("Master", {"nodes": 3_000}),
]


def thought(position, name, rubbish=0, advising=False, **options):
    """The chosen move, and the memory as the bot left it."""
    chooser = contender(name, **options).policy.chooser(position.game, advising)
    chooser.data.memory.whole[:] = rubbish
    found = Viewpoint(position, SimpleNamespace(chooser=lambda *_: chooser), 0, 0).consult(1, advising)
    return found.move, chooser.data.memory


def children(state):
    legal = np.empty(120, np.int64)
    for move in legal[: engine.turns(state, legal)].tolist():
        child = state.copy()
        engine.take(child, move)
        yield move, child


def plain_lead(state):
    return score_now(state, state[MOVER]) - score_now(state, 1 - state[MOVER])


def minimax(state, depth, width, value):
    """With no pruning, no table and no compiled code."""
    if depth == 0 or not engine.on_table(state):
        return value(state)
    following = [child for _, child in children(state)]
    if width < len(following):
        following = sorted(following, key=value)[:width]
    return max(-minimax(child, depth - 1, width, value) for child in following)


def judge_with(learned, stage):
    return Evaluation(learned, True, stage, np.full(evaluation.NOTES_SIZE, -1))


def wins(name, other, matches, **options):
    return play_series(Pairing(contender(name, **options), contender(other)), matches, 0, lambda _: None)["share"]


def test_naive_puts_most_tiles_on_a_line_then_fewest_on_the_floor_then_takes_the_first():
    lines = side(lines=["", "", "W", "WW", "WWW"])
    assert choice(set_up(["BYRK", "RRRY", "KKYB", "BBYK"], lines), "Naive") == "3:K:2"


def test_greedy_takes_the_best_score_now_and_then_more_tiles():
    assert choice(set_up(["BYRK", "RRRY"]), "Greedy") == "2:R:3"
    assert choice(set_up(["BYRK", "RRRY"], side(rows=["B"])), "Greedy") == "1:Y:1"


@pytest.mark.parametrize(("depth", "width"), [(4, 3), (1, 5), (3, 5)])
def test_minimax_finds_the_value_that_a_plain_search_does(depth, width):
    for position in turns(depth)[1::9]:
        if len(position.legal) > 1:
            move, memory = thought(position, "Minimax", depth=depth, width=width)
            expected = minimax(position.state, depth, width, plain_lead)
            assert search.room_in(memory.whole)["value"] == expected * UNIT
            assert -minimax(dict(children(position.state))[move], depth - 1, width, plain_lead) == expected


def test_master_solves_the_end_of_a_round():
    solved = 0
    for position in turns(5):
        if 1 < len(position.legal) <= 14 and engine.size(engine.on_table(position.state)) <= 8:
            judge = judge_with(weights.named("learned"), engine.wall.stage(*position.state[engine.WALL :][:2]))
            exact = minimax(position.state, 20, 120, lambda at, judge=judge: evaluation.worth(judge, at, None, 0))
            assert search.room_in(thought(position, "Master")[1].whole)["value"] == exact
            solved += 1
    assert solved >= 8


def test_master_does_not_end_a_game_that_it_would_lose():
    position = set_up([], side(rows=["YRKW"], score=20), side(score=30), centre="B", marker=1)
    assert choice(position, "Minimax") == "C:B:1"
    assert choice(position, "Master") != "C:B:1"


@pytest.mark.parametrize(("name", "options"), EVERY_KIND)
def test_no_move_depends_on_the_order_of_the_bag(name, options):
    """Matches are dealt alike for the first round, and each differently from then on, as a shuffled bag would do."""
    game, policy = registry.stock_game("Azul"), contender(name, **options).policy
    # The opening's generator deals the first round and makes one move. The other deals the rest, and is the bots' own.
    matches = [play(game, [policy] * 2, [MatchSetup((0, 1), [0, 0], seed, 9, 1)], 0).moves for seed in range(4)]
    assert len({match["move"][match["seat"] < 0][5:10].tobytes() for match in matches}) == 4
    if name != "MCTS":  # whose rollouts are random
        first_rounds = {match["move"][: np.flatnonzero(match["seat"] < 0)[5]].tobytes() for match in matches}
        assert len(first_rounds) == 1

    # The same tiles, drawn in another order, leave the very same state: there is no order for any bot to see.
    start = set_up(["W"]).play("1:W:2")
    one, other = (start.after([start.read(tiles) for tiles in order]) for order in DRAWS)
    assert np.array_equal(one.state, other.state)
    if options.get("until") != "game":  # the others do not even ask what the bag holds
        other.state[engine.BAG] = heap("K" * 20)
    assert thought(one, name, **options)[0] == thought(other, name, **options)[0]


@pytest.mark.parametrize(("name", "options"), EVERY_KIND)
def test_a_choice_does_not_depend_on_what_the_memory_held(name, options):
    for position in turns(2)[::5]:
        assert len({thought(position, name, rubbish, **options)[0] for rubbish in (0, -1, 7)}) == 1


@pytest.mark.parametrize(("name", "options"), EVERY_KIND)
def test_an_adviser_scores_every_move_and_its_own_highest(name, options):
    for position in turns(6)[::6]:
        move, memory = thought(position, name, advising=True, **options)
        results = dict(zip(position.legal.tolist(), memory.values[:, 0], strict=False))
        assert -1 <= min(results.values()) <= max(results.values()) == results[move] <= 1
    first = view(turns(6)[0], contender(name, **options).policy).judgements()
    assert len({each.score for each in first}) > 3


def test_advice_is_each_moves_own_value():
    position = turns(8)[17]
    memory = thought(position, "Minimax", advising=True, depth=2, width=120)[1]
    stage = engine.wall.stage(*position.state[engine.WALL :][:2])
    leads = [-minimax(child, 1, 120, plain_lead) for _, child in children(position.state)]
    assert memory.values[: len(leads), 0].tolist() == pytest.approx([thinking.expected(lead, stage) for lead in leads])


@pytest.mark.parametrize("name", ["MCTS", "Minimax", "Master"])
def test_a_time_limit_takes_the_place_of_the_other_budget(name):
    smallest = {"MCTS": {"iterations": 1}, "Minimax": {"depth": 1, "width": 120}, "Master": {"nodes": 100}}[name]
    position, started = turns(1)[0], time.time()
    assert thought(position, name, milliseconds=30, **smallest)[0] in position.legal
    assert time.time() - started >= 0.03


def test_master_keeps_to_its_nodes():
    memory = thought(turns(1)[0], "Master", nodes=20_000)[1]
    assert 20_000 <= thinking.nodes_searched(contender("Master").policy.parameters, memory) < 20_000 + 120


def test_the_bots_rank_as_they_should():
    assert wins("Naive", "Random", 200) >= 0.98
    assert wins("Greedy", "Naive", 200) >= 0.55
    assert wins("Minimax", "Greedy", 200) >= 0.55
    assert wins("MCTS", "Naive", 60) >= 0.7
    assert wins("Master", "Minimax", 40, nodes=3_000) >= 0.85


def test_the_gradient_is_that_of_the_value():
    generator = np.random.default_rng(0)
    for position in turns(9)[::4]:
        learned, gradient, state = generator.normal(size=terms.WEIGHTS), np.zeros(terms.WEIGHTS), position.state
        stage = engine.wall.stage(*state[engine.WALL :][:2])
        value = evaluation.worth(judge_with(learned, stage), state, gradient, 1.0)
        base = evaluation.worth(judge_with(0 * learned, stage), state, None, 0)
        assert (value - base) / UNIT == pytest.approx(gradient @ learned, abs=3 / UNIT)
        assert gradient.any()


@pytest.mark.slow
def test_td_leaf_repeats_with_its_seed_and_beats_the_plain_score():
    first, again, other = (tdleaf.learn(20, 100, seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    plain = contender("Master", nodes=300, utility="score")
    parameters = plain.policy.parameters._replace(knowledge=tdleaf.learn(1_200, 100, 1))
    taught = plain._replace(policy=FamilyBotPolicy(parameters))
    assert play_series(Pairing(taught, plain), 200, 0, lambda _: None)["interval"][0] > 0.5


def test_the_shipped_weights_are_those_of_the_commands_defaults():
    how = {"matches": bot_kinds.LEARNING_MATCHES, "nodes": bot_kinds.LEARNING_NODES, "seed": bot_kinds.LEARNING_SEED}
    assert weights.file_text(weights.named("learned"), how) == weights.LEARNED.read_text()
