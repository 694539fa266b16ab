"""Outside a tournament the seat is rated too, so that choosing it gains nothing."""

import random
from statistics import fmean

import pytest

from games.models import RuleSet
from games.outcomes import DRAW, LOSE, WIN
from players.models import Player
from tests.helpers import plan, run
from tests.tournaments.test_running import undone
from tournaments.arithmetic.ratings import expected_chances, shifted
from tournaments.arithmetic.seats import advantages
from tournaments.arithmetic.skill import Skill
from tournaments.models import Seat
from tournaments.record import recording, seats
from tournaments.record.standings import Key

FIRST_SEAT = {WIN: 58.5, DRAW: 12.7, LOSE: 28.8}  # between random players of Tic-Tac-Toe, in percent


def test_advantages_give_back_the_chances_that_they_were_read_from_whatever_the_skills():
    strong, weak, edges = Skill(27, 0), Skill(24, 0), [1.5, -1.5]
    record = [
        expected_chances(shifted(table, edges))[seat] for seat, table in enumerate([(strong, weak), (weak, strong)])
    ]
    counts = [[1e6 * each.lose, 1e6 * each.draw, 1e6 * each.win] for each in record]
    always_wins = [[0, 0, 10**7]] * 2
    assert advantages([counts, always_wins]) == pytest.approx(edges, abs=1e-3)


def test_equal_play_gives_equal_ratings_from_either_seat(cast):
    game, person, bot = RuleSet.named("Tic-Tac-Toe"), cast["creator"].player, Player.named("Random")

    def lead(seat):
        occupants = [recording.Occupant(Key(each.pk, game.pk)) for each in (person, bot)][:: 1 - 2 * seat]
        firsts = random.Random(1).choices([*FIRST_SEAT], [*FIRST_SEAT.values()], k=300)
        match = recording.Finished(game, occupants, [0, 0], [], b"", 0, advantages=seats.advantages(game, [bot.pk]))
        recording.record([match._replace(outcomes=[each, WIN - each]) for each in firsts])
        return 2 * (fmean(Seat.objects.filter(seat=seat, number__gt=50).values_list("mu", flat=True)) - 25)

    assert [undone(lambda seat=seat: lead(seat)) for seat in (0, 1)] == pytest.approx([0, 0], abs=0.7)  # unrated, ±2.3


def test_a_seat_is_worth_what_it_has_been_worth_to_these_players(db):
    game, bot = RuleSet.named("3on5sq"), Player.named("MCTS-1000")
    at_random = seats.advantages(game, [bot.pk])
    run(plan("3on5sq", "MCTS-1000", "MCTS-1000", matches=60))
    assert 0 < 3 * at_random[0] < seats.advantages(game, [bot.pk])[0]
    assert seats.advantages(game, [Player.named("Random").pk]) == at_random
