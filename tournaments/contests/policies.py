"""How an entry plays in a contest."""

import dataclasses

from games.models import RuleSet
from players.agents import versions
from players.agents.policy import AgentPolicy
from players.policies.interface import Policy
from players.remote.policy import RemotePolicy
from tournaments.models import Entry


def policy_of(entry: Entry, game: RuleSet) -> Policy:
    """Every entry meets the same luck again and again, so an agent is kept from learning it by heart."""
    if entry.player:
        policy = entry.player.kind.policy(game, entry.pinned)
    else:
        assert entry.agent_version is not None, "an entry with neither has a problem, and plays no match"
        policy = versions.policy_of(entry.agent_version, game)
    if isinstance(policy, RemotePolicy):
        return dataclasses.replace(policy, move_time=entry.contest.remote_move_time or policy.connection.move_time)
    return dataclasses.replace(policy, forgets_luck=True) if isinstance(policy, AgentPolicy) else policy
