"""AIs and built-in bots, as a program of one's own has them."""

import operator
import os
import time
import warnings
from abc import abstractmethod
from collections.abc import Mapping
from random import Random
from typing import Any

from common.errors import Refusal
from common.files import opened
from common.names import name_key, quoted, unknown
from common.seeds import chosen_seed, derive
from curriculum.exchange.archive import Archive
from curriculum.exchange.manifest import Manifest
from curriculum.exchange.weights import read_weights
from games import registry
from games.environments.opponents import Mover, Opponent
from games.interface import Game, Rules
from games.position import Position
from players.ai.borrowing import nearest_lender
from players.ai.training import Training
from players.policies import catalogue
from players.policies.ai import AiPolicy
from players.policies.interface import Policy, RandomPolicy, Viewpoint

RANDOM = "Random"
GAMES_KEPT = 16  # a player keeps its policies for so many
_PLAIN_CONTEXT = 0  # as `analyze` has it: the impulses Basic and Common, and everyone flagged Random


class Player(Opponent):
    """An AI or a built-in bot. It never changes, and can be pickled."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._policies: dict[Rules, Policy] = {}

    def scores(self, position: Position) -> dict[str, float]:
        """Each legal move's score for the mover, best first."""
        judgements = self._viewpoint(position).judgements()
        return {position.game.move_text(each.move): each.score for each in judgements}

    def choose(self, position: Position, *, seed: int | None = None) -> str:
        """The move that it makes. A seed settles its ties and its random simulations."""
        number = derive(given_seed(seed), "choice")
        move = self._viewpoint(position).decision(number).move
        return position.game.move_text(move)

    def check(self, game: Game) -> None:
        self.policy(game)

    def begin(self, game: Game, seed: int, seconds: float) -> Mover:
        random = Random(seed)
        return lambda position: self._viewpoint(position).decision(random.getrandbits(63)).move

    def policy(self, game: Game) -> Policy:
        if (policy := self._policies.get(game.rules)) is None:
            policy = self._new_policy(game)
            if len(self._policies) >= GAMES_KEPT:
                self._policies.clear()
            self._policies[game.rules] = policy
        return policy

    @abstractmethod
    def _new_policy(self, game: Game) -> Policy: ...

    def _viewpoint(self, position: Position) -> Viewpoint:
        if not isinstance(position, Position):
            raise Refusal(f"Give a position, such as games.start makes, and not {type(position).__name__}.")
        if position.over:
            raise Refusal("The match is over, so there is no move to make.")
        if position.mover is None:
            raise Refusal("Chance comes next, so there is no move to make. Play one of the position's `chances`.")
        return Viewpoint(position, self.policy(position.game), _PLAIN_CONTEXT, int(time.time()))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_policies": {}}  # they hold addresses in this process

    def __repr__(self) -> str:
        return f"<redscience.Player {self.name}>"


class LoadedAi(Player):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        path = os.fspath(path)
        with opened(path) as file:
            archive = Archive(file)
            manifest = Manifest(archive)
            if manifest.games and not manifest.current:
                raise Refusal(
                    f"The weights in {quoted(path)} are from another release, and this one cannot use them. "
                    "To renew them, import it with `redscience player NAME -i FILE TOKEN`, which studies its lessons "
                    "again, and export it with `redscience player NAME -e FILE`."
                )
            self._weights = read_weights(archive, manifest)
        super().__init__(manifest.name)
        self._settings = manifest.settings
        self._studied = [game.engine.rules for game in manifest.games]

    def _new_policy(self, game: Game) -> Policy:
        rules = game.rules
        settings = self._settings
        place = self._studied.index(rules) if rules in self._studied else nearest_lender(rules, self._studied)
        if place is None:
            how = "its lookahead has only the rules to go by" if settings.lookahead else "it plays at random"
            warnings.warn(f"{self.name} has not studied this game or one like it, so {how}.", stacklevel=2)
            if not settings.lookahead:
                return RandomPolicy()
            return AiPolicy(Training(game, settings).scorer(), settings.lookahead)
        arrays = {name: array.copy() for name, array in self._weights[place].items()}
        training = Training(registry.load(self._studied[place]), settings, arrays)
        if self._studied[place] != rules:
            training.lend_to(game)
        return AiPolicy(training.scorer(), settings.lookahead)


class RandomBot(Player):
    def _new_policy(self, game: Game) -> Policy:
        return RandomPolicy()


class Bot(Player):
    def __init__(self, name: str, kind: str, options: Mapping[str, Any]) -> None:
        super().__init__(name)
        self._kind = kind
        self._options = dict(options)

    def _new_policy(self, game: Game) -> Policy:
        kind = catalogue.kinds()[self._kind]
        if reason := kind.unfit(game.rules):
            raise Refusal(f"{self.name} cannot play this game: {reason}.")
        if caveat := kind.caveat(game.rules, catalogue.filled(self._kind, self._options)):
            warnings.warn(f"{self.name}: {caveat}.", stacklevel=2)
        return catalogue.policy(self._kind, game, self._options)


def built_in_bot(given_name: str, changes: Mapping[str, Any]) -> Player:
    """Options that are changed show in its name."""
    stock = catalogue.stock()
    names = {name_key(name): name for name in (RANDOM, *stock)}
    if (name := names.get(name_key(given_name))) is None:
        raise unknown("built-in bot", given_name, names.values())
    if changes and (name == RANDOM or not catalogue.kinds()[stock[name][0]].options):
        raise Refusal(f"{name} has no options.")
    if name == RANDOM:
        return RandomBot(name)
    kind, options = stock[name]
    checked = catalogue.checked_options(kind, changes)
    changed = {key: checked[key] for key in changes}
    if changed:
        name += "(" + ", ".join(f"{key}={value}" for key, value in changed.items()) + ")"
    return Bot(name, kind, {**options, **changed})


def given_seed(seed: int | None) -> int:
    """NumPy's integers give the same results as Python's."""
    return chosen_seed(None if seed is None else operator.index(seed))
