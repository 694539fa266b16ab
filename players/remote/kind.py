"""A remote player behind the player interface."""

from typing import TYPE_CHECKING

from games.models import RuleSet
from players.interface import PlayerKind
from players.models import Player

if TYPE_CHECKING:
    from players.policies.interface import Policy


class RemotePlayer(PlayerKind[Player]):
    label = "Remote agent"
    samples = False  # it may well be deterministic
    is_slow = needs_worker = True

    def unfit(self, game: RuleSet) -> str | None:
        owner = self.player.owner
        return None if owner and owner.is_trainer else "a student's remote agent plays only in contests"

    def policy(self, game: RuleSet, version: None) -> "Policy":
        from players.remote.policy import RemotePolicy  # loads Numba

        return RemotePolicy(self.player.connection, game.name, game.engine)

    def why_not_provable(self) -> str | None:
        return "nothing but running an agent can tell what it will do"
