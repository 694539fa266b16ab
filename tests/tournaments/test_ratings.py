import math
import random

import pytest
import trueskill
from hypothesis import given
from hypothesis import strategies as st
from openskill.models import ThurstoneMostellerFull

from games.outcomes import DRAW, LOSE, WIN
from players.ai.labels import NO_VERDICT, STRATEGIC, UNSTRATEGIC
from tournaments.arithmetic.ratings import MAX_MARGIN, MIN_MARGIN, expected_chances, rate
from tournaments.arithmetic.skill import MARGIN, Skill
from tournaments.arithmetic.verdicts import verdict

skills = st.builds(
    Skill,
    st.floats(-475, 525) | st.floats(0, 50),
    st.floats(0.01, 9),
    st.floats(MIN_MARGIN, MAX_MARGIN),
    st.integers(0, 99),
)


@st.composite
def matches(draw):
    players = draw(st.lists(skills, min_size=2, max_size=4))
    decided = st.lists(st.sampled_from([WIN, LOSE]), min_size=len(players), max_size=len(players))
    return players, draw(decided | st.just([DRAW] * len(players))), draw(st.sampled_from([1, len(players) - 1]))


def rated(players, outcomes):
    return rate(players, outcomes, expected_chances(players)[0].draw)


@given(matches())
def test_ratings_stay_finite_and_chances_add_up(match):
    players, outcomes, winners = match
    chances = expected_chances(players, winners)
    assert all(min(each) >= 0 and sum(each) == pytest.approx(1) for each in chances)
    assert sum(each.win for each in chances) == pytest.approx(winners * (1 - chances[0].draw))
    assert all(math.isfinite(new.mu) and 0 < new.sigma < 9.01 for new in rated(players, outcomes))


@pytest.mark.parametrize("outcomes", [(WIN, LOSE), (LOSE, WIN), (DRAW, DRAW)])
def test_every_gap_up_to_1000_moves_ratings_the_right_way(outcomes):
    for gap in [*range(1, 200), 500, 1000]:
        for sigma in (0.5, 25 / 3):
            strong, weak = rated([Skill(25 + gap, sigma), Skill(25, sigma)], outcomes)
            assert 0 < strong.sigma == weak.sigma <= math.hypot(sigma, 25 / 300)
            assert 0 < strong.mu - weak.mu + gap < math.inf or outcomes[0] == LOSE
            assert strong.mu - weak.mu >= gap if outcomes[0] == WIN else strong.mu - weak.mu < gap


@given(matches(), st.randoms(use_true_random=False))
def test_reordering_the_players_reorders_the_result_and_nothing_else(match, draw):
    players, outcomes, winners = match
    order = draw.sample(range(len(players)), len(players))

    def reordered(values):
        return [values[i] for i in order]

    assert expected_chances(reordered(players), winners) == reordered(expected_chances(players, winners))
    assert rated(reordered(players), reordered(outcomes)) == reordered(rated(players, outcomes))


@given(skills, st.integers(2, 4))
def test_a_draw_between_equals_leaves_mu_alone(skill, count):
    assert [new.mu for new in rated([skill] * count, [DRAW] * count)] == [skill.mu] * count


@pytest.mark.parametrize(("outcomes", "ranks"), [((WIN, LOSE), [0, 1]), ((LOSE, WIN), [1, 0]), ((DRAW, DRAW), [0, 0])])
def test_two_players_are_rated_as_trueskill_and_openskill_rate_them(outcomes, ranks):
    players = [Skill(28, 4), Skill(22, 7)]
    ours = [value for new in rated(players, outcomes) for value in new[:2]]
    model = ThurstoneMostellerFull(epsilon=MARGIN, gamma=lambda *_: 1)
    by_openskill = model.rate([[model.rating(*each[:2])] for each in players], ranks)
    by_trueskill = trueskill.rate([[trueskill.Rating(*each[:2])] for each in players], ranks)
    for theirs in (by_openskill, by_trueskill):
        assert ours == pytest.approx([value for [each] in theirs for value in (each.mu, each.sigma)], abs=1e-4)


@pytest.mark.parametrize(("drawn", "low", "high"), [(0, 0, 0.02), (0.5, 0.35, 0.65), (1, 0.95, 1)])
def test_expected_chances_come_to_fit_how_often_a_game_is_drawn(drawn, low, high):
    players, draw = [Skill(), Skill()], random.Random(1)
    for _ in range(600):
        players = rated(players, [DRAW, DRAW] if draw.random() < drawn else draw.sample([WIN, LOSE], 2))
        assert sum(expected_chances(players)[0]) == pytest.approx(1)
    assert low < expected_chances(players)[0].draw < high


def test_verdicts_worked_by_hand():
    sigma = {i: 60 if i == 23 else 0 for i in range(1, 30)}
    rising = {i: i for i in range(1, 30)}  # D is 5 × 24
    assert verdict(3, rising, sigma) == STRATEGIC
    assert verdict(3, {i: -mu for i, mu in rising.items()}, sigma) == UNSTRATEGIC
    assert verdict(3, rising, sigma | {23: 60.1}) == NO_VERDICT
    assert verdict(2, rising, sigma) == verdict(4, rising, sigma) == NO_VERDICT  # no match 0, and no match 30 yet
