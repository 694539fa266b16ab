import json

import pytest

from common.errors import Refusal
from games.azul.bots import terms


def test_tables_plays_each_of_the_reports_pairings_and_repeats_with_its_seed(command):
    first, again = (command("azul", "tables", "-n", 2, "--json")["series"] for _ in range(2))
    assert [each | {"seconds_a_move": 0} for each in first] == [each | {"seconds_a_move": 0} for each in again]
    assert {each["wins"] + each["draws"] + each["losses"] for each in first} == {2}
    reported = {(each["player"], each["opponent"]): each["reported"] for each in first}
    assert sum(player.startswith("MCTS iterations") for player, _ in reported) == 3 * 2 * 3
    assert [reported["Minimax", name] for name in ("Random", "Naive", "Greedy", "MCTS")] == [1, 0.81, 0.63, 0.7]


@pytest.mark.slow
def test_weights_that_were_learned_can_be_measured(command, tmp_path):
    file = tmp_path / "weights.json"
    assert "from 25 matches" in command("azul", "learn", file, "-n", 25, "--nodes", 100, "--seed", 3)
    assert any(json.loads(file.read_text())["hundredths"])
    series = "azul", "master", "--nodes", 300, "-n", 10, "--against", "greedy"
    assert "95% interval" in command(*series, "--weights", file)

    file.write_text(json.dumps({"hundredths": [900 * (i % 2) for i in range(terms.WEIGHTS)]}))
    with_nonsense, with_its_own = (command(*series, *more, "--json")["series"] for more in (["--weights", file], []))
    assert with_nonsense[0]["wins"] < with_its_own[0]["wins"]


@pytest.mark.parametrize("content", [None, [], {"hundredths": [1]}, {"hundredths": [10**9] * terms.WEIGHTS}])
def test_a_file_that_holds_no_weights_is_refused(command, tmp_path, content):
    (file := tmp_path / "weights.json").write_text(json.dumps(content))
    with pytest.raises(Refusal, match="not a file from `azul learn`"):
        command("azul", "master", "--weights", file)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tables -n 0", "--matches must be from 1"),
        ("tables --seed -1", "A seed is"),
        ("master --nodes 5", "--nodes must be from 100"),
        ("learn no/such/folder.json", "Cannot write"),
    ],
)
def test_bad_arguments_are_refused(command, arguments, message):
    with pytest.raises(Refusal, match=message):
        command("azul", *arguments.split())
