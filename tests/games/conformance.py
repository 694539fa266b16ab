"""What any game must do to sit behind the interface."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from games.kernel import CHANCE
from games.outcomes import OUTCOME_NAMES
from games.position import Position
from players.ai import examples
from players.ai.algorithms import checked_settings
from players.ai.labels import label
from players.ai.training import Training
from players.policies.ai import AiPolicy
from players.policies.interface import RandomPolicy, Viewpoint
from players.policies.runner import MatchSetup, play


def check_conformance(game, matches=4):
    players = game.rules.players
    setups = [MatchSetup(tuple(range(players)), [0] * players, seed, seed, 0) for seed in range(matches)]
    played, again = (play(game, [RandomPolicy()] * players, setups, 0) for _ in range(2))
    assert np.array_equal(played.moves["move"], again.moves["move"])
    studied = []
    for moves, outcomes in zip(np.split(played.moves, played.ends[1:-1]), played.outcomes, strict=True):
        steps = _check_replay(game, moves, outcomes)
        _check_views(game, [position for position, _ in steps], moves["move"])
        studied.append(examples.Studied(moves["move"], [0] * players, [*map(label, outcomes)], 0))

    learner = Training(game, checked_settings())
    for chunk in examples.chunks(game, studied):
        found = examples.features(game, chunk)
        rows, keys = found.matrix(), found.keys
        rows.check_format(full_check=True)
        assert rows.data.min() > 0  # Naive Bayes takes no negative feature
        assert 0 <= keys.min() <= keys.max() < 2**62
        learner.study(chunk, 0)
    assert learner.moves_studied == np.count_nonzero(played.moves["seat"] != CHANCE)
    learner.calibrate()
    policy = AiPolicy(learner.scorer())
    by_ais = play(game, [policy] * players, setups[:1], 0)
    for position, made in _check_replay(game, by_ais.moves, by_ais.outcomes[0])[:20]:
        if position.mover is not None:
            scores = {each.move: each.score for each in Viewpoint(position, policy, 0, 0).judgements()}
            assert scores[made] >= max(scores.values()) - 1e-12


def _check_views(game, positions, moves):
    """What agents see of a match's positions, the last included."""
    start, possible, texts = Position.start(game), {*game.possible_moves()}, [*map(game.move_text, moves.tolist())]
    positions.append(start.after(moves))
    for at, position in enumerate(positions):
        assert position.mover is None or possible >= {*position.legal.tolist()}
        if at % 7 and at != len(moves):
            continue
        again = start.after(moves[:at])
        assert position.history == again.history == texts[:at]
        assert (position, hash(position), position.view) == (again, hash(again), json.loads(json.dumps(again.view)))
        if at:
            assert position != positions[at - 1]
        if position.mover is None and not position.over:
            assert list(position.chances) == position.moves and min(position.chances.values()) > 0
            assert sum(position.chances.values()) == pytest.approx(1)
        else:
            assert position.chances is None
        for seen in map(position.observation, range(game.rules.players)):
            assert (seen.shape, seen.dtype) == (start.observation().shape, np.float32)
            assert 0 <= seen.min() <= seen.max() <= 1
    end = positions[-1]
    assert [max(shares, key=shares.get) for shares in end.rollouts(2, 0)] == end.outcomes
    assert end.scores is None or len(end.scores) == game.rules.players
    assert ElementTree.fromstring(end._repr_svg_()).tag.endswith("svg")
    for shown in (game.view, game.text, game.drawing, lambda state: game.observation(state, 0).tolist()):
        assert shown(start.state) != shown(positions[len(moves) // 2 + 1].state)


def _check_replay(game, moves, outcomes):
    position, steps = Position.start(game), []
    assert len(moves) <= game.max_moves
    for move, seat in moves[["move", "seat"]].tolist():
        assert position.outcomes is None
        assert position.mover == (None if seat == CHANCE else seat)
        assert 0 < len(set(position.legal)) == len(position.legal) <= game.max_legal
        assert move in position.legal
        if len(steps) % 10 == 0:
            assert [position.read(text) for text in position.moves] == position.legal.tolist()
        steps.append((position, move))
        before = position.state.copy()
        position = position.play(game.move_text(move))
        assert np.array_equal(steps[-1][0].state, before)
    assert position.outcomes == [OUTCOME_NAMES[outcome] for outcome in outcomes]
    assert position.moves == []
    assert len({each.state.tobytes() for each, _ in steps}) == len(steps), "searches assume that no state comes twice"
    return steps
