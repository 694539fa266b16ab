import random

import pytest
from django.test import Client

from common.errors import Refusal
from games import registry
from games.models import RuleSet
from players.models import Player
from tournaments import playground
from tournaments.models import LiveMatch, Standing


def begin(client, **fields):
    response = client.post("/play/", {"game": "Tic-Tac-Toe", "opponent": "Random", "seat": 0} | fields)
    assert response.status_code == 302, response.context["form"].errors
    return response.url


def offered(page):
    cells = [cell for layer in page.context["board"].layers for _, row in layer for cell in row]
    return [cell for cell in cells if cell.pick]


@pytest.mark.parametrize(
    "name", [name for name in registry.stock_records() if name not in ("5on15sq", "Connect6-19x19")]
)
def test_a_match_can_be_clicked_to_its_end_and_is_rated(client, cast, command, name):
    client.force_login(cast["creator"])
    command("ai", "create", "Ada")
    address, draw = begin(client, game=name, seat="", opponent2="Ada"), random.Random(1)
    page = client.get(address)
    while page.context["to_move"]:
        if page.context["selected"]:
            move = {"move": page.context["pick"], "length": page.context["live"].length}
            page = client.post(f"{address}move/", move, follow=True)
        else:
            page = client.get(address, {"pick": draw.choice(offered(page)).pick})
    assert Standing.objects.get(player=cast["creator"].player).rated == 1
    assert b"Your rating, alone" in page.content


def test_the_scores_on_the_board_are_those_of_analyze(client, command):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500")
    page = client.get(begin(client, adviser="Ada"))
    impulses = [f"--{name.lower()}" for name in page.context["impulses"] if name in ("Subtle", "Rare")]
    analysis = command("analyze", "Tic-Tac-Toe", "Ada", *impulses, "--json")["moves"]
    scores = {each["move"]: each["score"] for each in analysis}
    assert {cell.pick: cell.score for cell in offered(page)} == scores
    assert scores[page.context["pick"]] == pytest.approx(analysis[0]["score"])


def test_a_repeated_request_does_not_move_twice(client, db):
    address = begin(client)
    client.post(f"{address}move/", {"move": "2,2", "length": 0})
    free = playground.Table(LiveMatch.objects.get()).position.moves[0]
    page = client.post(f"{address}move/", {"move": free, "length": 0}, follow=True)
    assert LiveMatch.objects.get().length == 2
    assert b"already moved on" in page.content


def test_of_two_requests_at_once_only_the_first_moves(db):
    live = playground.begin(RuleSet.named("Tic-Tac-Toe"), "guest", [Player.named("Random")], seat=0)
    first, second = (playground.Table(LiveMatch.objects.get(pk=live.pk)) for _ in range(2))
    first.move(first.seats[0], "1,1", 0)
    with pytest.raises(playground.Stale):
        second.move(second.seats[0], "3,3", 0)


def test_an_illegal_move_says_why_and_changes_nothing(client, db):
    page = client.post(f"{begin(client)}move/", {"move": "9,9", "length": 0}, follow=True)
    assert b"9,9 is off the board" in page.content
    assert LiveMatch.objects.get().length == 0


def test_a_stranger_can_watch_but_not_move_or_see_impulses(client, db):
    address, stranger = begin(client), Client()
    assert b"impulses" not in stranger.get(address).content
    assert stranger.post(f"{address}move/", {"move": "1,1", "length": 0}).status_code == 403


def test_a_guest_who_resigns_loses_an_unrated_match_once(client, db):
    address = begin(client)
    for _ in range(2):
        page = client.post(f"{address}resign/", follow=True)
    assert b"You resigned" in page.content
    assert [(each.player.name, each.won, each.rated) for each in Standing.objects.all()] == [("Random", 1, 0)]


def test_an_ai_with_pending_curriculum_cannot_be_chosen(client, command):
    command("ai", "create", "Ada")
    Player.objects.filter(name="Ada").update(pending=1)
    assert b'<option value="Ada" disabled>Ada (has pending curriculum)' in client.get("/play/").content
    assert "pending" in client.post("/play/", {"game": "Achi", "opponent": "Ada"}).context["form"].errors["opponent"][0]
    with pytest.raises(Refusal, match="pending"):
        command("analyze", "Achi", "Ada")
