"""A new kind of player and a new learner need nothing but their own file."""

import io
from typing import NamedTuple

import numpy as np
import pytest

from common.compiled import Reals2D, implement, kernel
from curriculum.exchange.reading import import_ai
from curriculum.exchange.writing import export
from players import directory, interface
from players.ai import algorithms, scorer
from players.ai.labels import LABEL_COUNT
from players.ai.learners.interface import Learner
from players.ai.rows import CONTEXT_FEATURES
from players.ai.settings import Slider
from players.models import Player
from players.policies.interface import Judgement, Policy
from players.policies.moves import unpack
from tests.helpers import plan, run
from tests.tournaments.sitting import Sitter
from tournaments.models import Match


class FirstMove(Policy):
    def decision(self, seen, number):
        return Judgement(int(seen.position.legal[0]))


class Lazy(interface.PlayerKind):
    label, samples = "Takes the first move", False

    def policy(self, game, version):
        return FirstMove()


class Votes(NamedTuple):
    table: Reals2D
    sums: Reals2D


@kernel
def _vote(model, row, offset, sums):
    for i in range(len(row.indices)):
        for label in range(LABEL_COUNT):
            sums[label] += model.table[offset + row.indices[i], label] * row.values[i]


def begin_turn(model, context, turn):
    model.sums[:] = 0
    for both in range(2):
        _vote(model, context, 0, model.sums[both])
    _vote(model, turn, CONTEXT_FEATURES, model.sums[1])


def outputs(model, move, adds, out):
    for label in range(LABEL_COUNT):
        out[label] = model.sums[int(adds), label]
    _vote(model, move, CONTEXT_FEATURES, out)
    return False


implement(scorer.ForwardPass, Votes, begin_turn, outputs)


class Voter(Learner):
    """Each feature votes for the labels that it has come with."""

    label, sliders = "Voter", {"doubt": Slider("Doubt", 10.0, 1.0, "Votes that every feature starts with.")}

    def shapes(self):
        return {"votes": (self.width, LABEL_COUNT)}

    def learn(self, rows, labels, seed):
        self.state["votes"] = self.state.get("votes", 0) + rows.T @ np.eye(LABEL_COUNT)[labels]

    def forward_pass(self):
        votes = self.state.get("votes", np.zeros((self.width, LABEL_COUNT)))
        return Votes(votes / (votes.sum(axis=1, keepdims=True) + self.parameters["doubt"]), np.zeros((2, LABEL_COUNT)))

    def keep_first(self, columns, width):
        self.state["votes"], self.width = np.pad(self.state["votes"][:columns], ((0, width - columns), (0, 0))), width

    def try_out(self, rows, labels, calibration):
        self.learn(100 * rows, labels, 0)


@pytest.fixture(autouse=True)
def toys(monkeypatch, db):
    monkeypatch.setitem(interface.KINDS, "lazy", Lazy)
    monkeypatch.setitem(algorithms.ALGORITHMS, "voter", Voter)
    directory.create_player("Sloth", "lazy")


def test_a_toy_player_plays_tournaments_and_people_and_is_studied(command):
    cup = run(plan("Tic-Tac-Toe", "Sloth", "Sloth", matches=1))
    assert unpack(Match.objects.get().moves)["move"].tolist() == [0, 513, 2, 515, 4, 517, 6]
    [found] = command("match", "3on5sq", "Sloth", "MCTS-1000", "-n", 6, "--json")["sets"]
    assert found["players"][1]["wins"] >= 3 and found["matches"] == 6
    me = Sitter().begin(opponent="Sloth")
    me.play("2,2")
    assert me.moves == ["2,2", "1,1"]
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", cup.name, "--player", "Sloth")
    assert Player.named("Ada").weights.filter(state="current").count() == 2


@pytest.mark.slow
def test_a_toy_learner_studies_plays_forks_and_exports(command, cast):
    command("ai", "create", "Ada", "--algorithm", "voter", "--doubt", 2)
    command("ai", "study", "Ada", "--tournament", "Random 3on5sq 500")
    assert command("match", "3on5sq", "Ada", "Random", "-n", 200, "--json")["sets"][0]["players"][0]["wins"] > 150
    command("ai", "fork", "Ada", "Fork")
    import_ai("Copy", io.BytesIO(export(Player.named("Ada"))), cast["trainer"])
    for game in ("3on5sq", "Tic-Tac-Toe"):  # the second is borrowed for
        ada, *others = (command("analyze", game, name, "2,2", "--json")["moves"] for name in ("Ada", "Fork", "Copy"))
        assert others == [ada, ada] and ada[0]["score"] > ada[-1]["score"]
