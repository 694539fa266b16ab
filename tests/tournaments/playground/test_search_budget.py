"""One request starts only a few searches, whatever it has to do, and later requests do the rest."""

from types import SimpleNamespace

import pytest

from games.models import save_rule_set
from players.policies.interface import Viewpoint
from tests.tournaments.sitting import Sitter, said
from tournaments.playground import budget

pytestmark = pytest.mark.django_db
BOTS = dict.fromkeys(("opponent", "opponent2", "opponent3"), "MCTS-100")
MOST = 4  # three fit the budget, and advice may take a second search to settle a tie


@pytest.fixture
def searches(monkeypatch):
    """The searches so far. By the budget's clock each takes 0.4 s, and nothing else takes any time."""
    save_rule_set("Crowd", "line", {"sides": [6, 6], "line": 5, "players": 4, "pieces_a_turn": 2, "draw_offers": True})
    made, think = [], Viewpoint.consult
    monkeypatch.setattr(Viewpoint, "consult", lambda *args, **kwargs: made.append(1) or think(*args, **kwargs))
    monkeypatch.setattr(budget, "time", SimpleNamespace(perf_counter=lambda: 0.4 * len(made)))
    return made


def within_budget(searches, request, *args, **fields):
    before = len(searches)
    response = request(*args, **fields)
    assert len(searches) - before <= MOST
    return response


def test_replies_and_advice_share_the_budget_and_cost_the_person_no_time(searches):
    me = within_budget(searches, Sitter().begin, game="Crowd", seat=3, adviser="MCTS-100", **BOTS)
    page = within_budget(searches, me.look)
    assert len(me.moves) == 6 and "MCTS-100 is scoring your moves" in page.text
    assert (page.context["thinking"], page.context["left"]) == (True, None)
    page = within_budget(searches, me.look)
    assert page.context["judged"] and page.context["left"] > 0


def test_a_refused_action_does_not_get_a_second_budget(searches):
    me = Sitter().begin(game="Crowd", **BOTS)
    me.play("1,1", "2,1")
    me.table.take_back(2, 0)
    assert "already moved on" in said(within_budget(searches, me.do, "move", move="3,1", step=0))


def test_a_draw_offer_and_a_trial_keep_to_it(searches):
    me = Sitter().begin(game="Crowd", adviser="MCTS-100", augmentation="debating", **BOTS)
    searches.clear()
    page = within_budget(searches, me.do, "try", move="1,1")
    assert page.context["trial"] and page.context["thinking"]
    assert within_budget(searches, me.look, at=1).context["judged"]
    alone = Sitter().begin(game="Crowd", seat=0, **BOTS | {"opponent": "*guest", "opponent2": "*guest"})
    while alone.table.chooser.seat != (next(each.seat for each in alone.table.seats if not each.is_human) + 1) % 4:
        alone.play(alone.table.position.moves[0])
    assert "declines" in said(within_budget(searches, alone.do, "offer-draw"))


def test_abandoned_matches_share_it_with_the_new_one(searches, fake_clock):
    me = Sitter()
    for _ in range(3):
        me.begin(game="Crowd", **BOTS).play("1,1")
        me.do("select", look="2,1")
    fake_clock.wait(hours=1)
    within_budget(searches, me.begin, game="Crowd", seat=3, **BOTS)
