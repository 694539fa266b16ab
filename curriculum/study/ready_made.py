"""The trained AIs that a fresh site offers its first visitors."""

from dataclasses import replace

from django.db import transaction

from common import jobs
from common.errors import Refusal
from curriculum.models import FORK_STRONGER
from curriculum.study import coaching, lessons
from games import registry
from games.models import RuleSet, with_rules
from players import directory
from players.ai.algorithms import checked_settings
from players.models import Player

MATCHES = {"Tic-Tac-Toe": 10_000, "3on5sq": 3_000, "Connect4": 8_000}  # Tic-Tac-Toe stops early, at its proof
STRONGER = {"Connect4": {"Hard": 30, "Expert": 3_000}}  # forks, each with its lookahead
SEED = 1


def stock_rule_set(name: str) -> RuleSet:
    """The game that came with the site under this name. An Admin may have renamed it since."""
    family, record = registry.stock_records()[name]
    game = with_rules(family, registry.read_rules(family, record))
    assert game is not None, "stock games are never deleted"
    return game


def raise_missing() -> list[str]:
    """Have the workers coach those that do not exist yet, when they have nothing else to do. Returns their names."""
    raised = []
    for stock_name, matches in MATCHES.items():
        game = stock_rule_set(stock_name)
        try:
            with transaction.atomic():
                ai = directory.create_ai(directory.ready_made_name(stock_name), checked_settings())
                coaching.begin(ai, game, matches, SEED, jobs.BACKGROUND)
        except Refusal:  # the name is taken
            continue
        raised.append(ai.name)
    for stock_name in STRONGER:
        parent = Player.find(directory.ready_made_name(stock_name))
        if parent and parent.is_ai and parent.owner is None and _missing_forks(parent):
            jobs.request(jobs.Work(FORK_STRONGER, parent.pk), jobs.BACKGROUND)
    return raised


def fork_stronger(lease: jobs.Lease) -> None:
    """The job: wait for a ready-made AI's coaching, and then fork it with more lookahead."""
    ai = Player.objects.filter(pk=lease.subject).first()
    with lease.commit() as then:
        then.after = [directory.study_work(ai)] if ai and ai.pending else []
        then.done = not then.after
        if not (ai and then.done):
            return
        for name, lookahead in _missing_forks(ai).items():
            fork = lessons.fork(ai, name)
            lessons.change_settings(fork, replace(fork.settings, lookahead=lookahead))
            lessons.study(fork)


def _missing_forks(ai: Player) -> dict[str, int]:
    levels = next((each for game, each in STRONGER.items() if ai.name == directory.ready_made_name(game)), {})
    return {f"{ai}-{level}": lookahead for level, lookahead in levels.items() if not Player.find(f"{ai}-{level}")}
