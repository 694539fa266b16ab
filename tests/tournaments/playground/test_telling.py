"""Nobody at a match is left guessing: when their clock starts, what became of an offer, and which rule ended it."""

from importlib import import_module

import numpy as np
import pytest
from django.apps import apps

from games import registry
from games.line.layout import MAX_STEPS
from games.position import Position
from players import accounts
from tests.tournaments.playground.test_playground import by_link
from tests.tournaments.sitting import Sitter, said
from tournaments.models import LiveMatch, LiveSeat, Match

pytestmark = pytest.mark.django_db
FULL_BOARD = ["1,1", "2,2", "3,3", "1,2", "3,2", "3,1", "1,3", "2,3"]  # the last move is forced
SHUFFLE = ["1,1", "3,1", "1,2", "3,2", "2,3", "2,1", *["1,2>1,3", "3,2>3,3", "1,3>1,2", "3,3>3,2"] * 2][:11]


def in_a_hidden_tab(sitter):
    return sitter.client.get(sitter.address, headers={"HX-Request": "true", "Page-Hidden": "true"})


def notices(*sitters):
    return [sitter.look().context["notice"] for sitter in sitters]


def test_a_clock_starts_once_its_player_has_seen_the_start(cast, fake_clock):
    host, friend = by_link(cast)
    fake_clock.wait(hours=1)
    hidden = in_a_hidden_tab(host).context
    assert (hidden["news"], hidden["left"]) == ("Your move", None)
    assert "Trainer has not seen the match begin" in friend.look().text
    assert host.look().context["left"] == 60
    fake_clock.wait(seconds=61)
    assert in_a_hidden_tab(host).context["headline"] == "You lost on time"


def test_in_a_rematch_too_a_clock_waits_until_the_start_is_seen(cast, fake_clock):
    host, friend = by_link(cast)
    host.do("resign")
    for sitter in (host, friend):
        sitter.address = sitter.do("rematch").context["address"]
    assert in_a_hidden_tab(host).context["news"] == "The match has begun"
    friend.play("2,2")
    fake_clock.wait(hours=1)
    assert friend.look().context["left"] is None
    assert host.look().context["left"] == 60


def test_a_script_starts_its_clock_by_asking_for_the_match(cast, client, fake_clock):
    token = {"Authorization": f"Bearer {accounts.issue_token(cast['trainer'])}"}
    new = {"game": "Tic-Tac-Toe", "opponents": [None], "seat": 1}
    pk = client.post("/api/v1/play/", new, "application/json", headers=token).json()["id"]
    Sitter(address=f"/play/{pk}/").do("join", seat=1)
    fake_clock.wait(hours=1)
    assert client.get(f"/api/v1/play/{pk}/").json()["deadline"] is None
    seen = client.get(f"/api/v1/play/{pk}/", headers=token).json()
    assert len(seen["legal"]) == 9 and seen["deadline"]


def test_after_an_upgrade_only_the_seats_of_waiting_matches_have_a_start_to_see():
    waiting, begun = Sitter().begin(opponent="*link"), Sitter().begin()
    LiveSeat.objects.update(saw_start=True)  # as the new column is filled
    import_module("tournaments.migrations.0004_notices_and_seen_starts").nobody_has_seen_a_waiting_match_start(
        apps, None
    )
    assert [each.table.seats[0].saw_start for each in (waiting, begun)] == [False, True]


def test_nobody_can_hold_the_others_by_staying_away(cast, fake_clock):
    host, friend = by_link(cast)
    assert "no rating has changed" in friend.do("cancel").text
    assert not LiveMatch.objects.exists() and not Match.objects.exists()

    host, friend = by_link(cast)
    assert "cannot be cancelled" in said(host.do("cancel"))
    host.play("1,1")
    friend.play("2,2")
    assert "cannot be cancelled" in said(friend.do("cancel"))
    fake_clock.wait(seconds=61)
    assert friend.look().context["headline"] == "You won on time"


def test_both_sides_hear_what_became_of_an_offer_until_they_move(cast):
    host, friend = by_link(cast, "4on7sq")
    host.do("offer-draw")
    friend.do("answer", kind="draw")
    declined = "declined the offer of a draw. The match goes on as it was."
    assert notices(host, friend) == [f"Creator {declined}", f"You {declined}"]
    host.play("1,1")
    assert notices(host, friend) == [None, f"You {declined}"]
    host.do("undo")
    host.do("answer", kind="undo")
    assert "Trainer withdrew the request to undo" in friend.look().text
    friend.play("2,2")
    friend.do("undo")
    host.play("3,3")
    assert notices(friend) == ["Trainer moved, so the request to undo has lapsed."]


@pytest.mark.parametrize(
    ("action", "kind", "done"), [("undo", "undo", "took back a move"), ("stop-clock", "clock", "had the clock stopped")]
)
def test_both_sides_are_told_before_and_after_that_the_match_becomes_unrated(cast, action, kind, done):
    host, friend = by_link(cast)
    assert "makes this match unrated" in host.play("1,1").text
    host.do(action)
    assert all("the match becomes unrated" in each.look().text for each in (host, friend))
    friend.do("answer", kind=kind, accept="yes")
    assert notices(host, friend) == [f"{who} {done}. The match is unrated." for who in ("You", "Trainer")]


def test_a_restarted_clock_and_a_move_made_for_lack_of_time_are_told(cast, fake_clock):
    host, friend = by_link(cast)
    host.do("stop-clock")
    friend.do("answer", kind="clock", accept="yes")
    friend.do("start-clock")
    assert "Creator started the clock again" in host.do("select", look="1,1").text
    fake_clock.wait(seconds=61)
    assert notices(host) == ["You ran out of time, so the selected move was played."]


def test_whoever_waits_for_a_rematch_is_led_to_word_that_it_is_off(cast):
    host, friend = by_link(cast)
    host.do("resign")
    waiting = host.do("rematch").context
    invited = friend.look().context
    assert (invited["notice"], invited["listening"]) == ("Trainer asked for a rematch.", True)
    assert "You called off the rematch" in friend.client.post(f"{waiting['address']}cancel/", follow=True).text
    assert "Creator called off the rematch" in host.client.get(waiting["if_cancelled"]).text


@pytest.mark.parametrize(
    ("game", "moves", "rule"),
    [
        ("Tapatan", SHUFFLE, "Stalemate: a move was repeated from the same position, so it is a draw."),
        ("Tic-Tac-Toe", FULL_BOARD, "Stalemate: nobody can move, so it is a draw."),
        ("Tic-Tac-Toe", ["1,1", "1,2", "2,1", "2,2", "3,1"], "A line of 3 wins."),
    ],
)
def test_the_playground_and_the_replay_say_which_rule_ended_a_match(game, moves, rule):
    both = Sitter().begin(game=game, opponent="*guest")
    assert rule in both.play(*moves).text
    assert rule in both.client.get(Match.objects.get().get_absolute_url(), {"at": 99}).text


def test_the_limit_on_moving_pieces_is_told_apart_from_a_repetition():
    record = {"sides": [9, 9], "line": 8, "reserve": [8, 8], "movement": "linear-or-knight"}
    game, chance = registry.load(registry.read_rules("line", record)), np.random.default_rng(1)
    position, moves = Position.start(game), []
    while not position.over:
        moves.append(chance.choice(position.legal))
        position = position.after(moves[-1:])
    assert f"pieces have moved {MAX_STEPS} times" in game.ending(position.state, np.array(moves))


@pytest.mark.parametrize(("game", "rule"), [("FowlPlay", "The first to score 50 wins."), ("Azul", "A wall row is")])
def test_the_other_families_say_which_rule_ended_a_match(game, rule):
    engine, chance = registry.stock_game(game), np.random.default_rng(1)
    position, moves = Position.start(engine), []
    while not position.over:
        moves.append(position.chance_event(len(moves)) if position.mover is None else chance.choice(position.legal))
        position = position.after(moves[-1:])
    assert engine.ending(position.state, np.array(moves)).startswith(rule)


def test_no_page_apologises_for_an_advisers_chances(command):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500", "--seed", 1)
    for adviser in ("Ada", "Perfect"):
        me = Sitter().begin(adviser=adviser)
        pages = me.look(), me.client.get(Match.objects.first().get_absolute_url(), {"ai": adviser})
        assert all(adviser in page.text and "too sure" not in page.text for page in pages)
