"""A file is a game like any other, without a site."""

import functools
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import games
from games.authored.family import STOCK
from games.faults import Fault
from games.position import Position
from players.ai import examples
from players.policies import catalogue, verifying
from players.policies.interface import Judgement, Policy, RandomPolicy, Viewpoint
from players.policies.runner import MatchSetup, play
from tests.authored.texts import FILES, LATE_FAULT, LATE_IN_MOVES, game_with, start
from tests.games.conformance import check_conformance

SETUPS = [MatchSetup((seed % 2, 1 - seed % 2), [0, 0], seed, seed, 0) for seed in range(20)]


def after(position, moves):
    return functools.reduce(Position.play, moves.split(), position)


def board_of(position, pick=""):
    return position.game.board(position.state, None, dict.fromkeys(position.legal.tolist()), pick)


def picks(board):
    return {target.click.pick for target in board.targets if target.click}


@pytest.mark.parametrize("name", ["market.py", "noughts.py", "go.py"])
def test_other_files_conform(name):
    check_conformance(start((FILES / name).read_text().replace("= 400", "= 40")).game, matches=2)


def test_a_file_is_the_same_game_however_it_was_saved(tmp_path):
    text = STOCK["Checkers"]["source"]
    for encoding, ending in (("utf-8-sig", "\r\n"), ("utf-16", "\n")):
        (tmp_path / "Game.PY").write_text(text + "\n\n", encoding, newline=ending)
        assert games.start(str(tmp_path / "Game.PY")) == games.start("Checkers")
    assert pickle.loads(pickle.dumps(after(games.start("Pig"), "roll 4"))).view == {"banked": [0, 0], "total": 4}


def test_moves_are_read_as_people_type_them():
    position = games.start("Dots-and-Boxes")
    assert position.play(" Across, 0 ,1").history == ["across,0,1"]
    with pytest.raises(games.Refusal, match=r"is not a legal move here. These are: across,0,0; "):
        position.play("across,9,9")


def test_pettingzoo_takes_a_path_and_asks_for_ranges_that_it_cannot_work_out(tmp_path):
    from pettingzoo.test import api_test

    api_test(games.pettingzoo_env(FILES / "market.py"), 50)
    unbounded = game_with(moves="n = 0\nwhile n * n < 9:\n    n += 1\n    yield n")
    (tmp_path / "game.py").write_text(unbounded)
    with pytest.raises(games.Refusal, match=r"`largest_parts = \(7,\)`"):
        games.pettingzoo_env(tmp_path / "game.py")
    (tmp_path / "game.py").write_text(unbounded.replace("longest = 4", "largest_parts = (3,)"))
    assert games.pettingzoo_env(tmp_path / "game.py").moves == ["1", "2", "3"]


@pytest.mark.parametrize(("text", "line"), [(LATE_FAULT, 11), (LATE_IN_MOVES, 9)])
def test_a_late_fault_is_survived_by_searches_and_voids_the_match(text, line):
    near = after(start(text), "on " * 29)
    near.game.rules.try_out()
    for kind in (catalogue.MCTS, catalogue.RAVE):
        assert Viewpoint(near, catalogue.policy(kind, near.game, {}), 0, 0).decision(0).move in near.legal
    with pytest.raises(Fault, match=rf"^Line {line}: .*\nThe moves that lead to it:( on){{30}}\nThe board"):
        near.play("on")

    class Stubborn(Policy):
        def decision(self, seen, number):
            return Judgement(int(seen.position.legal[0]))

    with pytest.raises(Fault, match=f"^Line {line}: "):
        play(near.game, [Stubborn(), Stubborn()], SETUPS[:1], 0)


def test_perfect_plays_a_small_game_and_is_proved_unbeatable():
    game = games.start(FILES / "noughts.py").game
    assert catalogue.standard("python", game.rules) == "Perfect"
    perfect = catalogue.policy("perfect", game, {})
    assert [verifying.follow(game, perfect, walk, 0).losing_line for walk in verifying.walks(game, perfect)] == [
        None
    ] * 2
    assert verifying.follow(game, RandomPolicy(), verifying.Walk(0, 0), 0).losing_line
    values = {
        each.move: round(each.score) for each in Viewpoint(after(Position.start(game), "4"), perfect, 0, 0).judgements()
    }
    assert [values[move] for move in sorted(values)] == [0, -1, 0, -1, -1, 0, -1, 0]  # only a corner answers the centre
    unfit = catalogue.kinds()["perfect"].unfit
    assert [unfit(games.start(name).game.rules) for name in ("Pig", "Kalah")] == [
        "the game has chance",
        "the game has too many positions",
    ]


def _features(position, moves):
    """Of the last move."""
    made = []
    for text in moves.split():
        made.append(position.read(text))
        position = position.play(text)
    [chunk] = examples.chunks(position.game, [examples.Studied(np.array(made), [0, 0], [0, 0], 0)])
    found = examples.features(position.game, chunk)
    return found.matrix()[-1].toarray()[0], found.keys[-1]


def test_both_seats_see_checkers_from_their_own_side():
    game = games.start("Checkers").game
    turned = start(STOCK["Checkers"]["source"].replace("def setup(self):", "def setup(self):\n        self.next = 1"))
    first, _ = _features(Position.start(game), "5,0,4,1")
    second, _ = _features(turned, "2,7,3,6")
    assert np.count_nonzero(first) > 50 and np.count_nonzero(first != second) == 2  # which seat it is


def test_a_run_that_lacks_one_piece_is_seen_with_what_lies_beside_its_gap():
    position = games.start(FILES.parents[2] / "redscience" / "bench" / "game_files" / "wide_four.py")
    game = position.game

    def of_gaps(moves):
        row, _ = _features(position, moves)
        first = len(row) - game.feature_count
        own = {index - first: row[index] for index in np.flatnonzero(row) if index >= first}
        *earlier, last = moves.split()
        before = after(position, " ".join(earlier))
        reasons = game.reasons(before.state, before.read(last), own)
        return {each for reason in reasons if "one piece short" in reason.words for each in reason.features}

    assert not of_gaps("0 7 1")
    on_the_floor = of_gaps("0 7 1 7 2")
    assert len(on_the_floor) == 5  # the cell's own, and one for each neighbour
    upright = of_gaps("3 0 3 0 3")
    assert len(upright & on_the_floor) == 3  # above and to the right it is empty, and below it is filled


def test_a_positions_hash_leaves_out_the_count_of_moves():
    assert _features(games.start("Pig"), "hold")[1] == _features(games.start("Pig"), "hold hold hold")[1]


def test_reasons_and_sensitivity_speak_of_the_fields():
    position = games.start("Kalah")
    game, move = position.game, position.read("2")
    row, _ = _features(position, "2")
    own = {index - (len(row) - game.feature_count): row[index] for index in np.flatnonzero(row)}
    own = {index: value for index, value in own.items() if index >= 0}
    reasons = [*game.reasons(position.state, move, own)]
    assert {"keeps the turn", "leaves red's store at 1", "leaves red 1 ahead in store"} <= {
        each.words for each in reasons
    }
    assert sorted(feature for each in reasons for feature in each.features) == sorted(own)
    assert "blue's pits 3: 4 to 5" in [each.words for each in game.variations(position.state, move)]


def test_the_automatic_board_is_clicked_where_moves_are_indices_and_has_buttons_otherwise():
    noughts, market = games.start(FILES / "noughts.py").play("4"), after(games.start(FILES / "market.py"), "0 0 1")
    assert picks(board_of(noughts)) == set(noughts.moves) and not board_of(noughts).buttons
    assert [button.click.pick for button in board_of(market).buttons] == market.moves and not picks(board_of(market))
    go = board_of(start((FILES / "go.py").read_text().replace("= 400", "= 40")))
    assert len(picks(go)) == 81 and [button.words for button in go.buttons] == ["pass"]


def test_a_seats_long_row_is_wrapped_and_a_docstring_is_read_as_sentences():
    text = '''"""A race"""
from games import GameRules, Numbers
class Race(GameRules):
    players = 2
    track = Numbers(16, up_to=1, each_seat=True)
    def moves(self):
        yield from range(16)
    def play(self, place):
        self.tie()
'''
    position = start(text)
    boxes = [target.box for target in board_of(position).targets]
    assert (len({box.x for box in boxes}), len({box.y for box in boxes})) == (8, 4)
    assert position.game.rules.words()[0] == "A race."


@pytest.mark.parametrize("drawn", [True, False])
def test_a_move_of_two_indices_takes_two_clicks(drawn):
    position = start(STOCK["Checkers"]["source"].replace("def picture", "def picture" if drawn else "def unused"))
    assert picks(board_of(position)) == {"5,0,", "5,2,", "5,4,", "5,6,"}
    assert picks(board_of(position, "5,2,")) - picks(board_of(position)) == {"5,2,4,1", "5,2,4,3"}
    assert [each.click.pick for each in board_of(position, "5,2,4,1").targets if each.click and each.click.accepts] == [
        "5,2,4,1"
    ]


def test_many_buttons_are_offered_a_part_at_a_time():
    text = game_with(moves="yield from (('go', a, b) for a in range(9) for b in range(9))").replace(
        "move):", "move, a, b):"
    )
    assert [len(board_of(start(text), pick).buttons) for pick in ("", "go,", "go,3,")] == [1, 10, 19]


def test_a_pictures_words_stay_text_and_its_late_fault_leaves_the_automatic_board():
    drawing = "def picture(self, canvas):\n    canvas.text(0, 0, ('<script>&', 9 // (1 - self.total)))"
    position = start(game_with("self.total = 1", members=drawing))
    assert [each.text for each in ElementTree.fromstring(position._repr_svg_()) if each.text] == ["<script>& 9"]
    assert "Line 9: this divides by 0" in board_of(position.play("0")).note
