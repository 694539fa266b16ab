"""The sequential test behind Compare, by simulation."""

import json
import math
from dataclasses import asdict
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import Refusal
from redscience.bench.slow.compare import PLAYS, covered, fixed_pairs, simulated
from tournaments.arithmetic.evidence import Evidence, checked_margin


@pytest.mark.parametrize(("play", "margin"), [("no draws", 40), ("mostly decided by the opening", 20)])
def test_it_is_sure_and_needs_under_half_the_matches_of_a_fixed_test(play, margin):
    """`bench --only compare` has more runs."""
    play = PLAYS[play]
    tests = {elo: simulated(play, elo, runs, margin) for elo, runs in ((0, 400), (margin, 150), (-2 * margin, 150))}
    equal, better, worse = ([test.verdict for test in own] for own in tests.values())
    assert equal.count("equal") >= 0.95 * len(equal)
    assert better.count("stronger") >= 0.95 * len(better) and worse.count("weaker") >= 0.99 * len(worse)
    assert all(covered(own, elo) >= 0.95 for elo, own in tests.items())
    assert fmean(fmean(test.count for test in own) for own in tests.values()) < fixed_pairs(play, margin) / 2


def test_it_ends_even_where_neither_answer_is_wrong():
    play = PLAYS["no draws"]
    assert max(test.count for test in simulated(play, 25, 100, margin=50)) < 4 * fixed_pairs(play, 50)


@given(st.lists(st.sampled_from([0, 0.25, 0.5, 0.75, 1]), max_size=80), st.sampled_from([1, 20, 400]))
def test_it_is_the_same_from_either_side_and_after_being_saved(scores, margin):
    own, other = Evidence(margin), Evidence(margin)
    for score in scores:
        own = Evidence.read(json.loads(json.dumps(asdict(own))))
        own.add(score)
        other.add(1 - score)
    low, high = own.interval
    assert 0 <= low <= own.score <= high <= 1
    assert (1 - high, 1 - low) == pytest.approx(other.interval)
    assert other.verdict == {"stronger": "weaker", "weaker": "stronger"}.get(own.verdict, own.verdict)


@pytest.mark.parametrize("margin", [0, -20, 401, math.nan, math.inf])
def test_a_margin_that_cannot_work_is_refused(margin):
    with pytest.raises(Refusal, match="from 1 to 400 Elo"):
        checked_margin(margin)
