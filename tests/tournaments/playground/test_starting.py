"""Starting a match: from a link that names a player, from a game's tile, and from the home page's board."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import registry
from games.models import RuleSet, save_rule_set
from players.models import Player
from tests.tournaments.sitting import Sitter
from tournaments.models import LiveMatch
from tournaments.playground import levels
from tournaments.playground.levels import Level

pytestmark = pytest.mark.django_db


def sent_by_a_browser(page, field):
    """The value of a list's selected option, unless that is disabled."""
    options = re.search(f'<select name="{field}".*?</select>', page.text)[0]
    return re.search(r'<option value="([^"]*)" (?:data-\S+="[^"]*" )*selected>', options)[1]


@pytest.mark.parametrize(
    ("field", "name", "why"),
    [
        ("opponent", "Perfect", "cannot play Connect4"),
        ("opponent", "Ada", "pending"),
        ("opponent", "Nobody", "Nobody"),
        ("opponent", "Trainer", "is a human"),
        ("adviser", "Nobody", "Nobody"),
        ("game", "Chess", "Chess"),
    ],
)
def test_a_link_to_what_cannot_be_played_says_why_and_puts_nothing_in_its_place(
    cast, client, command, field, name, why
):
    command("ai", "create", "Ada")
    Player.objects.filter(name="Ada").update(pending=1)
    client.force_login(cast["creator"])
    page = client.get("/play/", {"game": "Connect4", field: name})
    assert why in page.context["form"].errors[field][0]
    assert sent_by_a_browser(page, field) == name


def test_the_home_page_has_a_board_yet_stores_nothing_and_needs_no_engine(client, monkeypatch):
    monkeypatch.delattr(registry, "load")
    with CaptureQueriesContext(connection) as queries:
        page = client.get("/")
    assert page.text.count('name="pick"') == 9
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_a_move_on_that_board_starts_a_match_with_that_move():
    me = Sitter().begin(opponent="", pick="3,1")
    assert me.moves[0] == "3,1" and len(me.moves) == 2
    assert "9,9 is off the board" in me.begin(pick="9,9").look().text


def test_every_game_has_five_different_opponents_that_can_play_it():
    for game in RuleSet.objects.all():
        bots = [levels.bot_at(level, game) for level in Level]
        assert [levels.level_of(bot, game) for bot in bots] == list(Level)
        assert not any(bot.kind.unfit(game) for bot in bots)
    experts = [levels.bot_at(Level.EXPERT, RuleSet.named(name)).name for name in ("Tic-Tac-Toe", "Connect4", "Azul")]
    assert experts == ["Perfect", "RAVE-10000", "Azul-Master"]


def test_a_tile_opens_a_board_whose_level_can_be_changed_and_whose_clock_waits_for_a_move(cast, fake_clock):
    def opponents():
        return [seat.player.name for seat in me.table.seats[1:]]

    me = Sitter(cast["creator"]).begin(game="Connect4", level="")
    assert opponents() == ["MCTS-100"]
    me.begin(game="Connect4", level="beginner")
    assert opponents() == ["Random"] and LiveMatch.objects.count() == 1
    fake_clock.wait(days=1)
    assert me.look().context["to_move"] and not me.client.get("/").context["unfinished"]
    page = me.play("4")
    assert page.context["left"] == 60 and page.context["rated"]
    me.begin(game="Connect4", level="")
    assert LiveMatch.objects.count() == 2  # one that has been moved in stays
    me.begin(game="3P-Notakto", level="")
    assert opponents() == ["Random", "Random"]


def test_well_known_games_come_first_and_their_familiar_names_find_them(client):
    def listed(**query):
        return [game.name for game in client.get("/games/", query).context["page"]]

    assert listed()[:5] == ["Tic-Tac-Toe", "Connect4", "Reversi", "5on15sq", "Hex11"]
    assert listed(q="gomoku") == ["5on15sq"] and listed(q="OTHELLO") == ["Reversi"]
    assert sent_by_a_browser(client.get("/play/", {"game": "gomoku"}), "game") == "5on15sq"
    assert registry.stock_game("Connect Four").rules == RuleSet.named("Connect4").rules
    RuleSet.named("5on15sq").rename("Fives")
    assert (RuleSet.named("Gomoku").name, RuleSet.named("Fives").title) == ("Fives", "Gomoku")
    own = save_rule_set("Gomoku", "line", {"sides": [9, 9], "line": 5})
    assert RuleSet.named("Gomoku") == own
