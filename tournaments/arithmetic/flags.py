"""Social flags: how each player at a table sees each of the others."""

from collections.abc import Sequence

from players.ai.context import FLAGS
from tournaments.arithmetic.favors import Dealings
from tournaments.arithmetic.skill import Skill


def social_flags(skills: Sequence[Skill], dealings: Sequence[Sequence[Dealings]], random_mu: float) -> list[list[int]]:
    """[viewer][p]: the flag that the viewer sees for p. `dealings[a][b]` is that ordered pair's history."""
    lo = min(skill.mu for skill in skills)
    hi = max(skill.mu for skill in skills)
    debts = [sum(pair.owed for pair in row) for row in dealings]

    def flag(viewer: int, p: int) -> str:
        mu, sigma = skills[p].mu, skills[p].sigma
        if abs(mu - random_mu) <= 2 * sigma:
            return "Random"
        if dealings[p][viewer].in_default:
            return "Antisocial"
        richer = (-debts[p], skills[p].rating) > (-debts[viewer], skills[viewer].rating)
        wealth = "Richer" if richer else "Poorer"
        if mu < min(lo + sigma, hi - sigma):
            return f"{wealth} Novice"
        return f"{wealth} Expert" if mu > max(lo + sigma, hi - sigma) else wealth

    table = range(len(skills))
    return [[FLAGS.index(flag(viewer, p)) for p in table] for viewer in table]
