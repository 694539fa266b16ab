"""People, built-in bots and AIs behind the player interface."""

import contextlib
import functools
import json
from typing import TYPE_CHECKING

from common.errors import Refusal
from common.jobs import Work, runner
from games import registry
from games.interface import Rules
from games.models import RuleSet
from players import weights
from players.interface import PlayerKind
from players.models import LEARN_FROM_PLAY, Player, Weights
from players.policies import catalogue

if TYPE_CHECKING:
    from players.policies.interface import Policy


CATCHING_UP_SECONDS = 1.5


class Person(PlayerKind[Player]):
    label = "Human"


class BuiltInBot(PlayerKind[Player]):
    """Random has no `BotKind`, and keeps the defaults."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._kind = kind = player.bot_kind
        if kind:
            self.label = kind.label
            self.samples = kind.samples
            self.exact = kind.exact
            self.is_slow = True

    def unfit(self, game: RuleSet) -> str | None:
        return self._kind.unfit(game.rules) if self._kind else None

    def policy(self, game: RuleSet, version: None) -> "Policy":
        if not self._kind:
            return super().policy(game, version)
        return _bot_policy(self.player.algorithm, json.dumps(self.player.sliders), game.rules)

    def caveat(self, game: RuleSet) -> str | None:
        bot = self.player
        reason = self._kind and self._kind.caveat(game.rules, catalogue.filled(bot.algorithm, bot.sliders))
        return f"{bot}: {reason}." if reason else None

    def why_not_provable(self) -> str | None:
        return "with unlucky rollouts it could make any move" if self._kind and self._kind.samples else None


class Ai(PlayerKind[Player]):
    samples = False  # it draws lots only among equal moves

    @property
    def label(self) -> str:  # type: ignore[override]
        return weights.learner_of(self.player).label

    @property
    def is_slow(self) -> bool:  # type: ignore[override]
        return self.player.settings.lookahead > 0

    def catch_up(self) -> None:
        if self.player.continuous != Player.Continuous.OFF:
            with contextlib.suppress(Refusal):  # its page says why
                runner.finish(Work(LEARN_FROM_PLAY, self.player.pk), seconds=CATCHING_UP_SECONDS)

    def is_ready(self, game: RuleSet) -> bool:
        relearning = self.player.relearning
        return not self.player.pending or (bool(relearning) and game.family not in relearning)

    def version(self, game: RuleSet) -> Weights | None:
        return weights.nearest(self._studied, game)

    @functools.cached_property
    def _studied(self) -> list[Weights]:
        return weights.studied(self.player.pk)

    def policy(self, game: RuleSet, version: Weights | None) -> "Policy":
        if version is None and not self.is_slow:
            return super().policy(game, None)
        return _ai_policy(self.player, json.dumps(self.player.sliders), version, version and version.digest, game)

    def note(self, game: RuleSet, version: Weights | None) -> str | None:
        if version is None:
            ignorant = f"{self.player} has not studied {game} or a game like it"
            if self.is_slow:
                return f"{ignorant}, so its lookahead has only the rules to go by."
            return f"{ignorant}, so it scores every move 0 and plays at random."
        if version.game_id != game.pk:
            return f"{self.player} has not studied {game}, so it borrows what it learned of lines from {version.game}."
        return None


@functools.lru_cache(maxsize=32)
def _bot_policy(kind: str, options: str, rules: Rules) -> "Policy":
    return catalogue.policy(kind, registry.load(rules), json.loads(options))


@functools.lru_cache(maxsize=32)
def _ai_policy(ai: Player, sliders: str, version: Weights | None, digest: str | None, game: RuleSet) -> "Policy":
    """The sliders and the digest are arguments so that a change to either is not hidden by the cache."""
    from players.policies.ai import AiPolicy

    if version and weights.is_outdated(version, ai, game):
        raise Refusal(f"{ai} began this with weights from another version of redscience. Start afresh.")
    return AiPolicy(weights.training(ai, version, game, to_play=True).scorer(), ai.settings.lookahead)
