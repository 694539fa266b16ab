"""Azul on the site: with each augmentation and each kind of adviser, and as a game that an AI learns."""

import pytest

from players.models import Player
from tests.tournaments.sitting import Sitter
from tournaments.models import Match, Standing

ADVISERS = ["Azul-Naive", "Azul-Greedy", "Azul-MCTS", "Azul-Minimax", "Quick", "MCTS-100", "Ada"]


@pytest.mark.slow
def test_an_ai_learns_to_beat_naive_and_every_adviser_helps_in_every_way(cast, command):
    command("bot", "Azul-Master", "Quick", "nodes=2000")
    command("ai", "create", "Ada")
    command("ai", "train", "Ada", "Azul", "--matches", 600, "--seed", 1)
    ada, naive = command("match", "Azul", "Ada", "Azul-Naive", "--seed", 1, "--json")["sets"][0]["players"]
    assert ada["wins"] > naive["wins"]

    me = Sitter(cast["creator"])
    for adviser in ADVISERS:
        page = me.begin(game="Azul", opponent="Azul-Naive", augmentation="delegating", adviser=adviser).look()
        assert "azul-score" not in page.text
        assert me.play("").context["length"] == 7

        for way in ("reviewing", "debating"):
            page = me.begin(game="Azul", opponent="Azul-Naive", augmentation=way, adviser=adviser).look()
            assert page.context["selected"]
            assert None not in page.context["offered"].values()
            assert "azul-score" in page.text
            assert (" marked" in page.text) == (adviser == "Ada")
        assert "A trial of" in me.do("try", move=page.context["pick"]).text


def test_a_delegated_match_is_rated_and_can_be_replayed(cast):
    me = Sitter(cast["creator"])
    page = me.begin(game="Azul", seat=1, opponent="Random", augmentation="delegating", adviser="Azul-Greedy").look()
    assert "is not a line" in me.play("1:B:9").text
    while page.context["to_move"]:
        page = me.play("")
    assert page.context["headline"] == "You won"
    assert Standing.objects.get(player=Player.named("Creator")).rated == 1
    address = Match.objects.get().get_absolute_url()
    assert "Round 1" in me.client.get(f"{address}?at=3&ai=Azul-Minimax").text
