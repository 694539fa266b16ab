"""A judge's estimates, for the positions of a match that no proof has settled."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from games.interface import Game
from games.position import Position
from players.ai.labels import by_outcome
from players.ai.scorer import Scorer
from players.policies import catalogue
from players.policies.ai import AiPolicy
from players.policies.bots import TreeSearchPolicy
from players.policies.interface import Policy, Viewpoint
from players.policies.searches import mcts, rave
from tournaments.review.analysis.proofs import Proof

# In the units of `Rules.move_work`: for all of a match's estimates, and the least and the most for one.
WORK, LEAST_WORK, MOST_WORK = 1_400_000_000, 25_000_000, 250_000_000
MOST_POSITIONS, MOST_SIMULATIONS = 50_000, 200_000  # these bound the memory; the work ends a search sooner
_CHEAPEST_STEP = 1_000  # no position is opened, and no simulation run, for less work


class Judge(NamedTuple):
    policy: Callable[[int], Policy]  # given the work for a position
    exact: bool = False  # whether it plays by the solved game


class Estimate(NamedTuple):
    options: Sequence[tuple[int, float]]  # the mover's chance after each legal move, best first
    line: Sequence[int]  # the moves that the judge expects from here
    exact: bool


def ai_judge(scorer: Scorer) -> Judge:
    """It gets a lookahead whatever its own, and no personality."""
    plain = scorer.trusting()._replace(offense=0.5, tactical=1.0)
    return Judge(lambda work: AiPolicy(plain, min(work // _CHEAPEST_STEP, MOST_POSITIONS), work=work))


def search_judge(game: Game) -> Judge:
    search = {catalogue.MCTS: mcts, catalogue.RAVE: rave}[catalogue.search_for(game.rules)].search_for
    return Judge(lambda work: TreeSearchPolicy(search, min(work // _CHEAPEST_STEP, MOST_SIMULATIONS), work))


def bot_judge(policy: Policy, exact: bool) -> Judge:
    """A family's own bot, whose options bound its work."""
    return Judge(lambda _: policy, exact)


def wanted(positions: Sequence[Position], proofs: Sequence[Proof]) -> list[int]:
    """The places of the positions that need an estimate."""

    def is_open(at: int, seat: int) -> bool:
        around = [proof.seats[seat] for proof in proofs[at : at + 2]]
        return not all(bounds.exact for bounds in (*around, *(each for _, each in proofs[at].options)))

    return [at for at, each in enumerate(positions) if each.mover is not None and is_open(at, each.mover)]


def work_for_each(count: int) -> int:
    return min(max(WORK // max(count, 1), LEAST_WORK), MOST_WORK)


def estimate(judge: Judge, position: Position, work: int, has_luck: bool) -> Estimate:
    judgements = Viewpoint(position, judge.policy(work), 0, 0).judgements()
    outcomes = [(each.move, by_outcome(each.probabilities)) for each in judgements]
    options = [(move, (1 + chances["win"] - chances["lose"]) / 2) for move, chances in outcomes]
    exact = judge.exact and not _has_history(position)
    if exact:
        options = [(move, _without_haste(chance)) for move, chance in options]
    elif position.game.rules.players == 2 and not has_luck:
        options = [(move, _with_best_play(chance)) for move, chance in options]
    return Estimate(options, judgements[0].line or [judgements[0].move], exact)


def _has_history(position: Position) -> bool:
    """Whether its state records earlier moves. They can change its value, and a solved game leaves them out."""
    states = position.state[None].copy()
    position.game.forget_history(states)
    return bool((states[0] != position.state).any())


def _with_best_play(chance: float) -> float:
    """A judge's chances allow for slips to come, and a proof's do not. Squaring the odds puts both on one scale."""
    return chance**2 / (chance**2 + (1 - chance) ** 2)


def _without_haste(chance: float) -> float:
    """A bot scores a slower win a hair less than a quick one."""
    return 1.0 if chance > 1 - 1e-7 else chance
