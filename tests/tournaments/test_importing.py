"""Matches from elsewhere, as a tournament that can be replayed and studied."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from common.errors import Refusal
from common.jobs import runner
from curriculum.storage import removal, usage
from games.models import RuleSet, save_rule_set
from players import accounts
from players.models import Player
from tests.games.test_records import FIVE, PSQ, episode, random_match
from tests.helpers import drain
from tournaments.models import ImportPiece, LeftOut, Match, Standing, Tournament
from tournaments.running import importing, lifecycle
from tournaments.running.progress import tournament_step

HEX13 = "(;GM[11]SZ[13];B[a1];W[swap-pieces];W[resign])"


@pytest.fixture
def bring(command, cast, tmp_path):
    token = accounts.issue_token(cast["trainer"])

    def run(data, *options):
        (tmp_path / "file").write_bytes(data if isinstance(data, bytes) else data.encode())
        return command(
            "matches", "import", tmp_path / "file", token, "--name", Tournament.free_name("Theirs"), *options
        )

    return run


def wins(found):
    return [(each["game"], *(seat["wins"] for seat in each["players"])) for each in found["sets"]]


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("hex-swap.sgf", ("Hex5-swap", 0, 1)),
        ("golem.txt", ("Hex7-swap", 1, 0)),
        ("othello.ggf", ("Reversi", 1, 0)),
        ("othello-line.txt", ("Reversi", 1, 0)),
        ("othello.pgn", ("Reversi", 0, 1)),
        ("othello-no-pass.jsonl", ("Reversi", 0, 1)),
        ("episode-error.json", ("Connect4", 1, 0)),
    ],
)
def test_the_shared_cases_give_their_results_however_they_are_saved(bring, reference, name, result):
    text = (reference.parent / "cases/records" / name).read_text()
    spaced = "\n" + text.replace("\n", " \r\n\r\n")
    for data in (text.encode(), spaced.encode("utf-8-sig"), text.replace("\n", "\r").encode("utf-16")):
        found = bring(data, "--json")
        assert (wins(found), found["left_out"]) == ([result], [])


def test_the_command_makes_a_missing_game_for_a_sound_match_and_says_so(bring, command, cast, tmp_path, monkeypatch):
    save_rule_set("Hex13-swap", "line", {"sides": [4, 4]})
    before = RuleSet.objects.count()
    (tmp_path / "hex.sgf").write_text(HEX13)
    assert '["lose", "win"]' in command("replay", tmp_path / "hex.sgf")
    with pytest.raises(Refusal, match="unfinished"):
        bring("(;GM[11]SZ[13];B[a1])")
    assert RuleSet.objects.count() == before and not Tournament.find("Theirs")
    assert "Made the game Hex13-swap-2" in bring(HEX13 * 2)
    assert RuleSet.named("Hex13-swap-2").creator == cast["trainer"]
    assert bring(HEX13, "--json")["made_games"] == []
    monkeypatch.setattr(importing, "MAX_MADE_GAMES", 1)
    found = bring(PSQ.replace("15x15", "20x20") + PSQ.replace("15x15", "19x19"), "--json")
    assert found["made_games"] == ["5on20sq"] and "at most 1" in found["left_out"][0]["reason"]


def test_the_page_makes_a_missing_game_only_if_asked(client, cast):
    def upload(**fields):
        file = SimpleUploadedFile("games.sgf", HEX13.encode())
        address = client.post("/tournaments/import/", fields | {"file": file}).url
        drain()
        return client.get(address).text

    client.force_login(cast["trainer"])
    assert "No game here is Hex on 13×13 with swap" in upload(name="Without")
    assert not RuleSet.find("Hex13-swap")
    assert "made the game <b>Hex13-swap</b>" in upload(name="With", make_games="on")


def test_a_forfeit_before_any_move_is_kept_shown_and_studied(bring, command, client):
    failed = episode([None])
    failed["steps"][1][0]["status"] = "ERROR"
    assert wins(bring(json.dumps(failed), "--json")) == [("Connect4", 0, 1)]
    assert "by a crash" in client.get(Match.objects.get().get_absolute_url()).text
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Theirs")


def test_an_import_is_unrated_lists_what_it_leaves_out_and_is_studied(bring, command, client, monkeypatch):
    monkeypatch.setattr(importing, "PIECE_MATCHES", 3)
    monkeypatch.setattr(importing, "SLICE_SECONDS", 0)
    fowl = random_match("FowlPlay", 1)
    lines = [
        "4545454",
        "44 1",
        "",
        "48",
        json.dumps({"game": "FowlPlay", "moves": fowl.history}),
        "1232323 2",
        "14545454",
    ]
    found = bring("\n".join(lines), "--json")
    assert wins(found) == [("Connect4", 1, 1), ("FowlPlay", *(int(each == "win") for each in fowl.outcomes))]
    assert [each["line"] for each in found["left_out"]] == [2, 4, 6]
    assert "unfinished after 2 moves" in found["left_out"][0]["reason"] and not found["sets"][0]["rated"]
    assert (found["state"], Standing.objects.count(), ImportPiece.objects.count()) == ("finished", 0, 0)
    assert 'Left out line 4: Move 2, "8"' in command("results", "Theirs")
    assert client.get(Match.objects.earliest("pk").get_absolute_url(), {"at": 7}).context["rule"]

    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Theirs")
    assert Player.named("Ada").weights.get(game__name="Connect4", state="current").moves_studied == 15
    assert usage.usage().tournaments[0].holder.name == "Theirs"


def test_the_format_and_the_board_name_the_game_or_else_the_user_does(bring):
    save_rule_set("Gomocup", "line", {"sides": [20, 20], "line": 5, "clock": 7})
    assert wins(bring(PSQ.replace("15x15", "20x20") + PSQ, "--json")) == [("Gomocup", 1, 0), ("5on15sq", 1, 0)]
    with pytest.raises(Refusal, match="not the board of Gomocup"):
        bring(PSQ, "--game", "Gomocup")
    with pytest.raises(Refusal, match="Name the game"):
        bring(FIVE.replace("GM[4]", ""))
    assert wins(bring(FIVE.replace("GM[4]", ""), "--game", "5on15sq", "--json")) == [("5on15sq", 1, 0)]
    save_rule_set("Swapping", "grid", {"board": "hexes", "sides": [7, 7], "goal": "connect", "swap": True})
    hexes = "(;GM[11]SZ[7];B[a1];W[resign])(;GM[11]SZ[7];B[a1];W[swap-pieces];B[resign])(;GM[2]RE[W+T];B[d3])"
    assert wins(bring(hexes, "--json")) == [("Hex7", 1, 0), ("Swapping", 0, 1), ("Reversi", 0, 1)]
    assert [match.ending for match in Match.objects.order_by("-pk")[:2]] == ["time", "resigned"]


def test_azuls_rounds_are_imported(bring, reference):
    lines = (reference / "azul-games.jsonl").read_text().splitlines()[:4]
    assert bring("\n".join(lines), "--json")["matches"] == 4


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n", "empty"),
        (b"game,matches\nAchi,5", "No match can be read"),
        (b"4" * 101, "larger than"),
        (b"4\n" * 11, "more than 10 matches"),
        (b"(;" * 21, "variations"),
    ],
)
def test_a_file_past_a_limit_or_of_another_kind_is_refused(bring, monkeypatch, data, message):
    for limit, value in (("MAX_BYTES", 100), ("MAX_MATCHES", 10), ("MAX_BRACKETS", 20)):
        monkeypatch.setattr(importing, limit, value)
    with pytest.raises(Refusal, match=message):
        bring(data)
    assert not Tournament.find("Theirs")


def test_an_upload_is_left_to_the_workers_and_its_page_shows_what_came_of_it(client, cast):
    client.force_login(cast["trainer"])
    file = SimpleUploadedFile("games.txt", b"4545454\n4<b>")
    address = client.post("/tournaments/import/", {"name": "Theirs", "file": file}).url
    assert "Importing Theirs" in client.get(address).text and "Theirs" in client.get("/tournaments/").text
    drain()
    page = client.get(address).text
    assert "Seat 1" in page and "A line of digits holds one match" in page
    assert client.get(f"{address}edit/").url == address
    assert "has no plan to copy" in client.post(f"{address}do/", {"do": "copy"}, follow=True).text
    assert removal.delete_tournament(Tournament.named("Theirs")) and not LeftOut.objects.exists()


def test_aborting_keeps_the_matches_so_far_and_drops_the_rest(db, monkeypatch):
    monkeypatch.setattr(importing, "PIECE_MATCHES", 2)
    tournament = importing.start("Theirs", io.BytesIO(b"4545454\n" * 5), None, None)
    runner.run_slice()
    assert tournament_step(tournament)[1:3] == (2, 5)
    lifecycle.abort(tournament)
    assert (Match.objects.count(), ImportPiece.objects.count()) == (2, 0)


def test_analyze_takes_a_digit_string_only_where_each_move_is_a_digit(command):
    together, apart = (command("analyze", "Connect4", "MCTS-100", *moves, "--json") for moves in (["445", "3"], "4453"))
    assert together == apart
    with pytest.raises(Refusal, match='Move 1, "11"'):
        command("analyze", "Tic-Tac-Toe", "Random", "11")
