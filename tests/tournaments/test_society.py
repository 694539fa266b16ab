import pytest

from games.outcomes import DRAW, LOSE, WIN
from players.ai import context
from tournaments.arithmetic.favors import Dealings, favor, relative_rating
from tournaments.arithmetic.flags import social_flags
from tournaments.arithmetic.skill import Chances, Skill

A, B = Chances(0.5, 0.2, 0.3), Chances(0.3, 0.2, 0.5)


@pytest.mark.parametrize(
    ("a", "b", "expected"), [(LOSE, WIN, 0.7), (WIN, LOSE, -0.5), (DRAW, DRAW, 0.2), (WIN, WIN, 0), (LOSE, LOSE, 0)]
)
def test_the_favor_from_a_to_b(a, b, expected):
    assert favor(a, b, A, B) == pytest.approx(expected) == -favor(b, a, B, A)


def test_boosts_are_sums_over_the_last_ten_matches_divided_by_ten():
    dealings = Dealings().after([(WIN, LOSE, A, B)]).after([(DRAW, DRAW, A, B)]).after([(WIN, LOSE, A, B)])
    assert (dealings.win_boost, dealings.kick_back, dealings.draw_boost) == pytest.approx((0.05, -0.09, 0.04))
    assert (dealings.preference, dealings.owed) == pytest.approx((0.14, 0.8))
    for _ in range(10):
        dealings = dealings.after([(LOSE, WIN, A, B)])
    assert (dealings.win_boost, dealings.owed) == pytest.approx((-0.5, -6.2))


@pytest.mark.parametrize(
    ("owed", "earlier", "default"), [(0.5, 0, True), (0.5, 0.6, False), (1.1, 3, True), (0.9, 3, False), (0, 0, False)]
)
def test_when_a_player_is_in_default(owed, earlier, default):
    assert Dealings([], owed, earlier).in_default is default


def test_relative_rating_is_blank_unless_the_rating_is_positive():
    assert relative_rating(Skill(23, 1), Skill(33, 1)) == 0.5
    assert relative_rating(Skill(), Skill(33, 1)) is None


def flags(skills, owed=None):
    table = range(len(skills))
    dealings = [[(owed or {}).get((a, b), Dealings()) for b in table] for a in table]
    return [[context.FLAGS[flag] for flag in row] for row in social_flags(skills, dealings, random_mu=10)]


def test_social_flags_worked_by_hand():
    skills = [Skill(20, 1), Skill(25, 1), Skill(30, 1)]
    assert flags(skills)[1][::2] == ["Poorer Novice", "Richer Expert"]
    assert (flags(skills)[0][1], flags(skills)[2][1]) == ("Richer", "Poorer")
    in_debt = {(2, 0): Dealings([], 0.5, 0.9), (0, 2): Dealings([], -0.5, 0)}
    assert flags(skills, in_debt)[1][::2] == ["Richer Novice", "Poorer Expert"]
    in_default = flags(skills, {(2, 0): Dealings([], 2, 2)})
    assert (in_default[0][2], in_default[1][2]) == ("Antisocial", "Poorer Expert")
    assert flags([Skill(30, 1), Skill(14, 2)], {(1, 0): Dealings([], 2, 2)})[0][1] == "Random"


def test_impulses_come_one_in_three_and_one_in_five_independently():
    drawn = [(context.draw_impulses(number, 0), context.draw_impulses(number, 1)) for number in range(225)]
    assert [[first for first, _ in drawn].count(impulses) for impulses in range(4)] == [120, 60, 30, 15]
    assert drawn.count((3, 3)) == 1
