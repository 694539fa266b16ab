"""What is built ahead is all that playing needs."""

import gc
import itertools
from importlib import import_module

import pytest

from common.compiled import Entry
from games import registry
from games.position import Position
from players import precompile
from players.ai.algorithms import checked_settings
from players.policies import catalogue
from players.policies.ai import AiPolicy
from players.policies.interface import RandomPolicy, Viewpoint
from players.policies.runner import MatchSetup, play
from tests.players.raising import NOON, random_matches, teach
from tests.processes import ROOT

PACKAGES = ("redscience", "curriculum", "tournaments", "players", "games")
# Only commands and jobs call these, and they can wait for the compiler.
NOT_FOR_REQUESTS = {
    "curriculum.lab.contestants._fill_chances",
    "games.azul.bots.tdleaf._play_batch",
    "games.fowl.bots.simulator.to_next_choice",
}
SMALL_GAMES = {"line": "Tic-Tac-Toe", "grid": "Hex7"}


def test_every_entry_is_in_a_group_that_is_built_ahead():
    """If this fails, add the entry to `FOR_EVERY_GAME` in players/precompile.py, or to its family's `parts`."""
    for file in itertools.chain.from_iterable((ROOT / package).rglob("*.py") for package in PACKAGES):
        if "common.compiled" in file.read_text():
            import_module(".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"))
    listed = {entry for key in precompile.KEYS for entry in precompile.group_named(key).entries}
    every = {each for each in gc.get_objects() if issubclass(type(each), Entry) and each.name.startswith(PACKAGES)}
    assert {entry.name for entry in every - listed} == NOT_FOR_REQUESTS


@pytest.mark.parametrize("family", registry.FAMILIES)
def test_any_pairing_needs_only_the_groups_of_its_family(family, monkeypatch):
    used, load = set(), Entry.load
    monkeypatch.setattr(Entry, "load", lambda entry: used.add(entry) or load(entry))
    game = registry.stock_game(SMALL_GAMES.get(family) or next(iter(registry.FAMILIES[family].stock)))
    policies = [RandomPolicy(), *(catalogue.policy(kind, game, {"simulations": 3}) for kind in ("mcts", "rave"))]
    if family == "line":
        policies.append(catalogue.policy(catalogue.stock()["Perfect"][0], game, {}))
    for algorithm in ("logistic-regression", "neural-network"):
        training = teach(game, checked_settings(algorithm), random_matches(game, 2))
        training.calibrate()
        policies += [AiPolicy(training.scorer()), AiPolicy(training.scorer(), 3)]
    for pair in itertools.combinations(policies, 2):
        play(game, pair, [MatchSetup((0, 1), [0, 0], 1, 0, 0)], NOON)
    position = Position.start(game)
    while position.mover is None:
        position = position.after([position.chance_event(1)])
    for policy in policies:
        Viewpoint(position, policy, 0, NOON).decision(1)
    assert used and used <= {entry for group in precompile.groups_for(family) for entry in group.entries}
