"""Starting a match: from a link that names a player, and from the home page's board."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import registry
from players.models import Player
from tests.tournaments.sitting import Sitter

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
