"""The player interface: all that tournaments, the playground and evaluations know of a player, whatever its type."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from games.models import RuleSet

if TYPE_CHECKING:
    from players.policies.interface import Policy

Row = TypeVar("Row")


class PlayerKind(Generic[Row]):
    """`Player.kind` wraps a row in the class that is registered for its type. The defaults are those of Random."""

    label = "Built-in bot"
    samples = True  # whether it chooses at random, so that a game that it repeats is still fresh evidence
    is_slow = False  # whether its matches are worth sharing among workers before their pace is known
    needs_worker = False  # whether only a worker or a command may ask it to move; if so, it cannot advise either
    exact = False  # whether the results that it expects are those of best play, rather than estimates

    def __init__(self, player: Row) -> None:
        self.player = player

    def unfit(self, game: RuleSet) -> str | None:
        """Why it can never play a game; None if it can."""
        return None

    def is_ready(self, game: RuleSet) -> bool:
        """Whether it can play now. If not, it can once its study job is done."""
        return True

    def catch_up(self) -> None:
        """Wait a moment for what it is learning from its last match, so that a rematch meets that."""

    def version(self, game: RuleSet) -> Any:
        """The row of the version that it would play with now, for a match to pin; None if it never changes."""
        return None

    def policy(self, game: RuleSet, version: Any) -> "Policy":
        from players.policies.interface import RandomPolicy  # loads Numba, which showing a player does not need

        return RandomPolicy()

    def current_policy(self, game: RuleSet) -> "Policy":
        return self.policy(game, self.version(game))

    def note(self, game: RuleSet, version: Any) -> str | None:
        """What to tell someone who expects it to play the game as well as it can."""
        return self.caveat(game)

    def caveat(self, game: RuleSet) -> str | None:
        """A sentence on what holds back any version of it at a game."""
        return None

    def why_not_provable(self) -> str | None:
        """Why the moves that it might make cannot be listed, to prove it unbeatable."""
        return None


KINDS: dict[str, type[PlayerKind[Any]]] = {}  # by `Player.type`
