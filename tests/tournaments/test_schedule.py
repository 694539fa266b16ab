from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from players.ai import context
from tournaments.arithmetic import schedule


@given(st.lists(st.integers(1, 700), min_size=1, max_size=5))
def test_waves_hold_every_match_once_and_sets_keep_pace(planned):
    recorded, numbers = [0] * len(planned), []
    while wave := schedule.next_wave(planned, recorded):
        assert len(wave) <= 256
        for fixture in wave:
            assert fixture.number_in_set == recorded[fixture.set]
            recorded[fixture.set] += 1
            numbers.append(fixture.number)
            share = sum(recorded) / sum(planned)
            assert all(abs(done - share * total) <= len(planned) for done, total in zip(recorded, planned, strict=True))
    assert (recorded, numbers) == (planned, list(range(sum(planned))))


@given(st.integers(0, 2**63 - 1), st.integers(2, 4))
def test_in_each_round_everyone_takes_every_seat_from_one_opening(seed, players):
    setups = [schedule.deal(seed, schedule.Fixture(i, 0, i), [[0] * players] * players, 6) for i in range(players)]
    assert set(Counter(place for setup in setups for place in enumerate(setup.seating)).values()) == {1}
    assert len({(setup.opening_seed, setup.opening) for setup in setups}) == 1
    assert 1 <= setups[0].opening <= 6
    assert len({setup.seed for setup in setups}) == players


def test_each_seat_sees_its_own_flags_in_turn_order():
    flags = [[0, 1, 2], [3, 0, 4], [5, 6, 0]]
    seen = [context.flags_of(each, 3) for each in schedule.contexts(0, (2, 0, 1), flags)]
    assert seen == [[5, 6], [1, 2], [4, 3]]
