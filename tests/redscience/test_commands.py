import json
import shlex

import pytest
from django.apps import apps
from django.core.management import call_command

from common.errors import Refusal

REFUSED = {
    "player Randum": 'no player named "Randum". Did you mean "Random"',
    "game Konnect4": 'Did you mean "Connect4"',
    "results nothing": "no tournament named",
    "ai create ADA": 'already a player named "Ada"',
    "ai create 'Two words'": "no spaces",
    "ai create A(1)": "no spaces",
    "ai create ''": "cannot be empty",
    f"ai create {'x' * 41}": "at most 40",
    "ai create New --algorithm logistic": 'Did you mean "logistic-regression"',
    "ai create New --offense 1.1": "offense must be from 0 to 1, not 1.1",
    "ai create New --faith nan": "faith must be from 0 to 1",
    "ai create New --alpha 0.01": "from 0 to 0.0003",
    "ai create New --tactical high": "invalid float value",
    "ai create New --smoothing 1": "Logistic Regression has no smoothing",
    "ai study Random --player Ada": "not an AI",
    "ai study Ada --tournament 'Random 3on5sq 500' --player Nobody": "no player named",
    "ai study Ada --curriculum-of Random": "not an AI",
    "ai study Ada --player Random --seed -1": "A seed is",
    "ai fork Ada New --at 1": "has learned 0 lessons",
    "ai fork Ada New --at soon": "--at must be",
    "ai fork Ada Random": "already a player",
    "match Connect4 Ada": "for 2 players, not 1",
    "match 3P-Notakto Ada Random": "for 3 players, not 2",
    "match Connect4 Ada Trainer": "is a human",
    "match Connect4 Ada Random -n 0": "from 1 to",
    "match Connect4 Ada Random --opening -1": "opening must be",
    "match Connect4 Ada Random --workers 0": "--workers must be",
    f"match Connect4 Ada Random --seed {2**63}": "A seed is",
    "analyze Tic-Tac-Toe Ada 1,1 1,1": 'Move 2, "1,1", is not legal. 1,1 is taken',
    "analyze 3P-Notakto Ada 1,1 1,2 1,3": "match is over",
    "analyze Tic-Tac-Toe Trainer": "is a human",
    "analyze Tic-Tac-Toe Ada --flag Rich": 'Did you mean "Richer"',
    "user nobody --name New": "not an email address",
    "user new@example.org --name Ada": "already a player",
    "user trainer@example.org --name Ada --role admin": "already a player",
    "user new@example.org --role boss": "invalid choice",
    "login nobody@example.org": "No user has the address",
    "token Ada": "not a user",
    "tournament plan.csv made-up": "not valid",
    "replay no-such-file": "Cannot read",
    "serve --port 70000": "--port must be",
    "worker --concurrency 0": "--concurrency must be",
}


def everything():
    return {model: list(model.objects.values()) for model in apps.get_models()}


@pytest.mark.parametrize("line", REFUSED)
def test_bad_input_gets_one_clear_message_and_changes_nothing(command, cast, line):
    command("ai", "create", "Ada")
    before = everything()
    with pytest.raises(Refusal, match=REFUSED[line]) as refusal:
        command(*shlex.split(line))
    assert "\n" not in str(refusal.value)
    assert everything() == before


def test_the_json_has_the_promised_keys(command):
    command("ai", "create", "Ada", "--algorithm", "perceptron", "--offense", 0.8)
    match = command("match", "achi", "random", "ada", "-n", 6, "--json")
    assert {"name", "state", "matches", "moves", "seconds", "sets"} <= match.keys()
    assert [player["name"] for player in match["sets"][0]["players"]] == ["Random", "Ada"]
    assert {"wins", "draws", "losses"} <= match["sets"][0]["players"][0].keys()
    assert command("results", match["name"], "--json") == match
    player = command("player", "Ada", "--json")
    expected = {"type": "ai", "algorithm": "perceptron", "offense": 0.8, "tactical": 0.5, "faith": 0.5, "pending": 0}
    assert player.items() >= expected.items() and player["parameters"] == {"alpha": 0, "l1_ratio": 0.15}
    assert {*("game", "last_match", "played", "won", "drawn", "lost", "mu", "sigma", "rating")} < player["stats"][
        0
    ].keys()
    assert [player["stats"][0][key] for key in ("accuracy", "f1", "long_game")] == [None] * 3
    analysis = command("analyze", "Achi", "Ada", "2,2", "--json")
    assert len(analysis["moves"]) == len(analysis["moves"][0]["probabilities"]) == 8
    assert analysis["sensitivity"][0].keys() == {"property", "shift"}
    assert command("game", "tapatan", "--json")["rules"]["reserve"] == [3, 3]


def test_the_plain_output_reads_well(command):
    command("ai", "create", "Ada")
    assert "1 lesson," in command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500")
    assert "finished, 10 of 10 matches" in command("match", "Tic-Tac-Toe", "Ada", "Random", "-n", 10)
    assert command("player", "Ada").splitlines()[-1].split()[:2] == ["Tic-Tac-Toe", "10"]
    assert command("analyze", "Tic-Tac-Toe", "Ada", "1,1", "2,1", "1,2", "2,2").splitlines()[1].startswith("1,3")
    assert "7 stacks of 6" in command("game", "Connect4")


def test_a_plan_needs_a_trainers_token_and_can_be_left_to_the_workers(command, cast, tmp_path):
    file = tmp_path / "spring.csv"
    file.write_text("game;matches;player1;player2\nAchi;7;Random;Random\n")
    with pytest.raises(Refusal, match="a Creator"):
        command("tournament", file, command("token", "Creator").strip())
    token = command("token", "Trainer").strip()
    ran, queued = (command("tournament", file, token, "--json", *more) for more in ([], ["--queue"]))
    assert (ran["name"], ran["state"], ran["matches"]) == ("spring", "finished", 7)
    assert (queued["name"], queued["state"], queued["matches"]) == ("spring 2", "running", 0)
    with pytest.raises(Refusal, match="already a tournament"):
        command("tournament", file, token, "--name", "SPRING")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rule_set_can_be_exported_changed_and_imported(command, cast, tmp_path, encoding):
    file, token = tmp_path / "rules.json", command("token", "Trainer").strip()
    command("game", "Achi", "-e", file)
    with pytest.raises(Refusal, match='the rules of "Achi"'):
        command("game", "Twin", "-i", file, token)
    file.write_text(file.read_text().replace('"wins"', '"loses"'), encoding, newline="\r\n")
    assert "3 in a row loses, pieces move" in command("game", "Misère", "-i", file, token)
    assert command("match", "misère", "Random", "Random", "--json")["matches"] == 100
    file.write_text('{"family": "line",\n"rules": {')
    with pytest.raises(Refusal, match=r"not JSON.*line 2"):
        command("game", "Broken", "-i", file, token)


def test_replay_agrees_with_the_reference_games(command, reference):
    file = reference / "line-games.jsonl"
    outcomes = {"first": ["win", "lose"], "second": ["lose", "win"], "draw": ["draw", "draw"]}
    games = [json.loads(line) for line in file.read_text().splitlines()]
    expected = [{"legal_counts": game["legal_counts"], "outcomes": outcomes[game["result"]]} for game in games]
    assert [json.loads(line) for line in command("replay", file).splitlines()] == expected


def test_replay_goes_on_past_an_illegal_move_and_then_fails(db, tmp_path, capsys):
    file = tmp_path / "games.jsonl"
    file.write_text('{"game": "Connect4", "moves": ["9"]}\n\n{"game": "connect4", "moves": ["4"], "by": "me"}\n')
    with pytest.raises(Refusal, match=r"1 of 2 games did not replay\. The first is line 1: Move 1"):
        call_command("replay", str(file))
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert "not a stack" in first["error"]
    assert second == {"legal_counts": [7], "outcomes": None}


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
