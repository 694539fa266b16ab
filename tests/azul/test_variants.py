import pytest

from common.errors import Refusal
from players.models import Player
from tests.helpers import plan, run
from tournaments.record.results import results

FORM = {
    "name": "Shallow",
    "option_depth": "1",
    "option_width": "2",
    "option_utility": "score",
    "option_milliseconds": 0,
}


def test_a_variant_made_on_the_page_plays_by_its_options(client, cast):
    client.force_login(cast["trainer"])
    assert client.post("/players/Azul-Minimax/options/", FORM).url == "/players/Shallow/options/"
    variant = Player.named("Shallow")
    assert variant.owner == cast["trainer"]
    assert variant.sliders == {"depth": 1, "width": 2, "utility": "score", "milliseconds": 0}
    shallow, deep = results(run(plan("Azul", "Shallow", "Azul-Minimax", matches=40)))["sets"][0]["players"]
    assert deep["wins"] > 2 * shallow["wins"]
    client.post("/players/Shallow/options/shelve/", {"do": "archive"})
    assert Player.named("Shallow").archived


@pytest.mark.parametrize(
    ("field", "value", "error"),
    [
        ("option_depth", "0", "Depth must be a whole number from 1 to 20"),
        ("option_width", "wide", "Width must be a whole number"),
        ("option_utility", "luck", "Utility must be one of score, bonuses, learned"),
        ("option_milliseconds", "", "required"),
        ("name", "random", "already a player"),
    ],
)
def test_a_bad_entry_is_blamed_on_its_field_and_makes_nothing(client, cast, field, value, error):
    client.force_login(cast["trainer"])
    players = Player.objects.count()
    errors = client.post("/players/Azul-Minimax/options/", FORM | {field: value}).context["form"].errors
    assert ([*errors], Player.objects.count()) == ([field], players)
    assert error in errors[field][0]


def test_only_a_bot_with_options_has_the_page(client, db):
    assert [client.get(f"/players/{name}/options/").status_code for name in ("Azul-Naive", "Random")] == [404, 404]


def test_a_variant_of_a_variant_keeps_what_is_not_changed(command):
    command("bot", "Azul-MCTS", "Long", "until=game", "iterations=80")
    options = command("bot", "Long", "Longer", "iterations=200", "--json")["options"]
    assert options == {"iterations": 200, "rollout": "random", "until": "game", "milliseconds": 0}
    assert "iterations=80" in command("bot", "Long")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Azul-Naive", "not a built-in bot with options"),
        ("Random New", "not a built-in bot with options"),
        ("Azul-Minimax depth=2", "Name the variant"),
        ("Azul-Minimax New depth", "OPTION=VALUE"),
        ("Azul-Minimax New deph=2", 'Did you mean "depth"'),
    ],
)
def test_the_command_refuses_what_cannot_be(command, arguments, message):
    with pytest.raises(Refusal, match=message):
        command("bot", *arguments.split())
