"""The game factory, and a rule set's export, import and name."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings

from common.errors import Refusal
from games import registry
from games.grid import stock
from games.line.reading import read_rules
from games.line.stock import STOCK
from games.models import RuleSet, save_rule_set
from redscience.pages.factory import grid_form, line_form
from tests.games import strategies
from tests.grid import mixes


def fields(game="Tic-Tac-Toe", **changes):
    """As a browser sends them."""
    filled = line_form.fields_of(read_rules(STOCK[game])) | changes
    return {key: value for key, value in filled.items() if value is not None and value is not False}


@pytest.fixture
def send(client, cast):
    client.force_login(cast["creator"])
    return lambda **sent: client.post("/new-game/", fields(**sent))


def copied(rules):
    form = line_form.RulesForm(line_form.fields_of(rules))
    assert form.is_valid(), form.errors
    return form.rules()


def test_a_copy_of_a_stock_game_has_its_rules():
    for record in STOCK.values():
        assert copied(read_rules(record)) == read_rules(record)


@settings(max_examples=60)
@given(strategies.line_rules())
def test_a_copy_of_any_game_has_its_rules(rules):
    assert copied(rules) == rules


def test_a_saved_game_at_once_has_a_leaderboard_and_can_be_played(send, client, command):
    saved = send(game="Connect4", columns=5, rows=4, reserve="6, 5", start="1,1,1=locked", do="save", name="Drop/5")
    assert "Leaderboard" in client.get(saved.url).text
    record = RuleSet.named("drop/5").record
    assert (record["sides"], record["reserve"], record["locked"]) == ([5, 1, 4], [6, 5], ["1,1"])
    assert command("match", "Drop/5", "Random", "MCTS-100", "-n", 4, "--json")["matches"] == 4


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({}, "These are the rules of"),
        ({"line": 4}, "does not fit"),
        ({"line": None}, "Without a line rule"),
        ({"columns": 19, "rows": 19, "layers": 2}, "at most 512 spaces"),
        ({"columns": ""}, "from 1 to 20"),
        ({"clock": 2}, "from 3 to 300"),
        ({"reserve": "few"}, "not a list of whole numbers"),
        ({"reserve": "3 3 3"}, "a number for each colour"),
        ({"reserve": "2"}, "No colour has the 3 pieces"),
        ({"start": "1,1,1=red"}, "not in play"),
        ({"board": "stacks", "start": "1,2,1=black"}, "would fall"),
        ({"rows": 4, "name": "achi"}, "already a game named"),
        ({"rows": 4, "name": "Two words"}, "no spaces"),
        ({"rows": 4, "name": ""}, "Give the game a name"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(send, changes, reason):
    assert reason in send(**{"do": "save", "name": "New"} | changes).text
    assert not RuleSet.objects.exclude(creator=None).exists()


def test_a_click_puts_a_mark_and_a_second_removes_it_even_while_the_rules_are_refused(send):
    line = "1,1,1=black 2,1,1=black"
    page = send(start=line, pick=2, brush="black")
    assert "already make a line" in page.context["problem"]
    page = send(start=page.context["form"].cleaned_data["start"], pick=2, brush="black")
    assert page.context["form"].cleaned_data["start"] == line and "problem" not in page.context
    assert send(start="9,9,1=locked").context["twin"].name == "Tic-Tac-Toe"


def test_a_try_is_answered_and_ends_when_a_rule_changes(send):
    tried = send(game="Tapatan", moves="1,1 2,1 1,2 1,3 3,3 3,1", pick="1,2>").context["tryout"]
    assert (tried.pick, tried.replies) == ("1,2>", [])
    tried = send(game="3P-MostWins-3x4", moves="", pick="2,2").context["tryout"]
    assert tried.moves.startswith("2,2 ") and len(tried.replies) == 2
    assert "tryout" not in send(moves=tried.moves, rows=5).context


def test_a_creator_makes_fifteen_games_and_a_trainer_any_number(send, cast):
    for number in range(15):
        for offset, who in ((3, "creator"), (20, "trainer")):
            save_rule_set(f"{who}{number}", "line", {"clock": number + offset}, cast[who])
    assert "You have made 15 games" in send(clock=99, do="save", name="More").text
    with pytest.raises(Refusal, match="15 games"):
        save_rule_set("More", "line", {"clock": 99}, cast["creator"])
    assert save_rule_set("More", "line", {"clock": 99}, cast["trainer"]).pk


def test_an_export_can_be_imported_once_it_differs(client, cast):
    client.force_login(cast["trainer"])
    exported = client.get("/games/Achi/rules.json").getvalue()

    def send(data):
        return client.post("/import-game/", {"name": "Quick-Achi", "file": SimpleUploadedFile("a.json", data)})

    for data, reason in ((exported, 'the rules of "Achi"'), (b"", "empty"), (b"[1]", "is an object")):
        assert reason in send(data).context["form"].errors["file"][0]
    assert send(exported.replace(b'"clock": 60', b'"clock": 5')).url == "/games/Quick-Achi/"
    assert RuleSet.named("Quick-Achi").record == RuleSet.named("Achi").record | {"clock": 5}


def test_an_admin_renames_a_game_unless_the_name_is_taken(client, cast):
    client.force_login(cast["admin"])
    assert "already a game" in client.post("/games/Achi/rename/", {"name": "tapatan"}, follow=True).text
    assert client.post("/games/Achi/rename/", {"name": "Ghana"}).url == "/games/Ghana/"
    assert RuleSet.named("ghana").record["reserve"] == [4, 4]


def grid_fields(game, **changes):
    filled = grid_form.fields_of(registry.read_rules("grid", stock.STOCK[game])) | {"family": "grid"} | changes
    return {key: value for key, value in filled.items() if value is not False}


@settings(max_examples=40)
@given(mixes.games())
def test_a_copy_of_any_grid_game_has_its_rules(game):
    form = grid_form.RulesForm(grid_form.fields_of(game.rules))
    assert form.is_valid() and form.rules() == game.rules


def test_a_stock_grid_game_stays_whole_as_its_board_changes_and_clicks_amend_it(client, cast):
    client.force_login(cast["creator"])
    for name in stock.STOCK:
        assert client.get(f"/new-game/?copy={name}").context["twin"].name == name
    page = client.post("/new-game/", grid_fields("Breakthrough", columns=5, rows=6, pick=0, brush="black"))
    placed = page.context["rules"].record()["placed"]
    assert placed | {"1,1": "black"} == stock.breakthrough(5, 6)["placed"] != placed
    start = page.context["form"].cleaned_data["start"]
    page = client.post("/new-game/", grid_fields("Breakthrough", start=start, pick=0, brush="black"))
    assert page.context["twin"].name == "Breakthrough" and not page.context["form"].cleaned_data["start"]


def test_fields_that_the_parts_do_not_use_count_for_nothing(client, cast):
    client.force_login(cast["creator"])
    changes = {"turn": "place", "capture": "none", "goal": "connect", "pieces": "none", "line": "many"}
    page = client.post("/new-game/", grid_fields("Breakthrough", must_capture=True, **changes))
    assert page.context["rules"] == registry.read_rules("grid", {"goal": "connect"})
    assert "pieces must step" in client.post("/new-game/", grid_fields("Hex7", capture="cover")).context["problem"]


def test_a_draft_comes_back_from_its_report_as_it_was(client, cast):
    client.force_login(cast["creator"])
    sent = client.post("/new-game/", grid_fields("Hex7", rows=5, swap=True, do="report", name="Short&hex"))
    page = client.get(client.get(sent.url).context["factory"])
    assert page.context["rules"] == registry.read_rules("grid", stock.hex_game(7, 5) | {"swap": True})
    assert page.context["naming"]["name"].value() == "Short&hex"
