import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.errors import Refusal
from games.line.reading import DEFAULTS, read_rules
from games.models import RuleSet, save_rule_set
from games.records.replay import replay_line
from games.rule_files import import_rule_set
from tests.games.strategies import line_rules


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"sides": [21, 3]}, "from 1 to 20"),
        ({"sides": [9, 9, 9]}, "at most 512"),
        ({"players": 5}, "from 2 to 4"),
        ({"players": True}, "whole number"),
        ({"line": 4}, "does not fit"),
        ({"line": None}, "Without a line rule"),
        ({"reserve": [2, 2]}, "No colour has the 3 pieces"),
        ({"reserve": [5]}, "a number for each colour"),
        ({"colours": "shared", "stalemate": "longest-row-wins"}, "colour of their own"),
        ({"placed": {"1,1": "red"}}, "not in play"),
        ({"placed": {"1,1": "black"}, "locked": ["1,1"]}, "is locked"),
        ({"placed": dict.fromkeys(["1,1", "2,2", "3,3"], "white")}, "already make a line"),
        ({"board": "stacks", "placed": {"1,2": "black"}}, "would fall"),
        ({"clock": 2}, "from 3 to 300"),
        ({"diagonal": True}, 'Did you mean "diagonals"'),
    ],
)
def test_rules_that_cannot_work_are_refused(record, reason):
    with pytest.raises(Refusal, match=reason):
        read_rules(record)


@settings(suppress_health_check=list(HealthCheck))
@given(line_rules())
def test_a_record_reads_back_as_the_same_rules(rules):
    assert read_rules(rules.record()) == rules


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 20) | st.text("123,ab", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("12,", max_size=3), inner, max_size=2),
)


@given(st.dictionaries(st.sampled_from(list(DEFAULTS)), JSON, max_size=2))
def test_any_record_gives_rules_in_words_or_a_refusal(record):
    try:
        assert read_rules(record).words()
    except Refusal as refusal:
        assert str(refusal)


def test_a_twin_is_refused_with_the_name_of_the_saved_one(db):
    with pytest.raises(Refusal, match="Tic-Tac-Toe"):
        save_rule_set("Noughts", "line", {"sides": [3, 3, 1], "reserve": [5, 5]})


def test_letter_case_and_a_decimal_point_do_not_matter():
    assert read_rules({"board": " Stacks", "players": 3.0}) == read_rules({"board": "stacks", "players": 3})


def test_a_file_may_have_a_side_of_20_and_any_letter_case(db):
    text = '{"family": " Line ", "rules": {"sides": [20, 20], "line": 5}}'
    import_rule_set("Five-on-20", text, None)
    engine = RuleSet.named("Five-on-20").engine
    moves = [move for column in range(16, 21) for move in (f"{column},20", f"{column},1")][:-1]
    verdict = replay_line(json.dumps({"game": "Five-on-20", "moves": moves}), lambda name: engine)
    assert (verdict["legal_counts"][0], verdict["outcomes"]) == (400, ["win", "lose"])
