"""Agents in the exam and in Compare."""

import json

from common.jobs import runner
from curriculum.evaluation import comparisons
from curriculum.models import Exam
from games.models import RuleSet
from players.models import Player
from tests.agents.writing import add, source
from tests.curriculum.test_exams import LAST, WIN


def test_a_forfeit_is_a_mistake_in_the_exam(command, tmp_path, client):
    (agent := tmp_path / "mine.py").write_text(source("return '3,1'"))
    (paper := tmp_path / "paper").write_text("\n".join(map(json.dumps, (WIN, LAST))))
    found = command("exam", paper, agent, "--json")
    assert (found["by_group"], found["forfeits"]) == ({"wins": 0, "all": 1}, 1)
    assert "Black forfeited. It played" in client.get(Exam.objects.get().get_absolute_url()).text


def test_compare_keeps_the_version_that_it_began_with_and_counts_forfeits(command, tmp_path):
    add("Eve", "return '9'")
    early = comparisons.request(RuleSet.named("Connect4"), Player.named("Random"), Player.named("Eve"), 200, seed=1)
    add("Eve")
    runner.finish(early.work)
    found = comparisons.described(early.pk)
    assert (found["verdict"], found["forfeits"]) == ("stronger", [0, found["matches"]])
    (agent := tmp_path / "mine.py").write_text(source())
    found = command("compare", "Connect4", agent, "MCTS-100", "--margin", 100, "--seed", 1, "--json")
    assert (found["verdict"], found["forfeits"]) == ("weaker", [0, 0])
