"""Making tournament plans: any plan, the stock ones, and benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from django.db import transaction

from common.errors import Refusal
from common.names import checked_title
from games.models import RuleSet
from games.outcomes import OUTCOME_NAMES
from players import roster
from players.models import RANDOM, Account, Player
from tournaments import standings
from tournaments.models import Entrant, Set, Tournament

MAX_MATCHES = 10_000_000
MAX_SETS = 1_000
MAX_OPENING = 100
BENCHMARK_MATCHES, BENCHMARK_OPENING = 100, 2
STOCK_GAMES = ("Tic-Tac-Toe", "3on15line", "3on5sq", "3P-Notakto", "3P-Misere-Notakto")


@dataclass(frozen=True)
class SetPlan:
    game: RuleSet
    players: Sequence[Player]
    matches: int
    opening: int = 0

    def __post_init__(self) -> None:
        self.game.check_players(len(self.players))
        for player in self.players:
            roster.check_bot(player)
        if not 1 <= self.matches <= MAX_MATCHES:
            raise Refusal(f"The number of matches must be from 1 to {MAX_MATCHES:,}, not {self.matches}.")
        if not 0 <= self.opening <= MAX_OPENING:
            raise Refusal(f"The opening must be from 0 to {MAX_OPENING} moves, not {self.opening}.")


@transaction.atomic
def create(
    name: str, sets: Sequence[SetPlan], owner: Account | None = None, kind: str = Tournament.Type.OTHER
) -> Tournament:
    if not 1 <= len(sets) <= MAX_SETS:
        raise Refusal(f"A plan needs from 1 to {MAX_SETS:,} sets; this one has {len(sets):,}.")
    if (total := sum(plan.matches for plan in sets)) > MAX_MATCHES:
        raise Refusal(f"A plan can have at most {MAX_MATCHES:,} matches; this one has {total:,}.")
    tournament = Tournament.objects.create(name=checked_title(name), owner=owner, type=kind)
    for plan in sets:
        nothing_yet = [[[0] * len(OUTCOME_NAMES) for _ in plan.players] for _ in plan.players]
        row = Set.objects.create(
            tournament=tournament, game=plan.game, planned=plan.matches, opening=plan.opening, outcomes=nothing_yet
        )
        Entrant.objects.bulk_create(Entrant(set=row, player=player) for player in plan.players)
    return tournament


def stock_name(game: str) -> str:
    return f"{RANDOM} {game} 500"


def create_stock(game_name: str) -> Tournament:
    game = RuleSet.named(game_name)
    return create(stock_name(game_name), [SetPlan(game, [Player.named(RANDOM)] * game.rules.players, 100)] * 5)


def benchmark_core(game: RuleSet) -> set[Player]:
    """Random, the top bot, and the bot that it is most favored by."""
    top = next((row.player for row in standings.leaders(game) if not row.player.is_human), None)
    core = (Player.named(RANDOM), top, standings.most_favored_by(top, game) if top else None)
    return {player for player in core if player}


def create_benchmark(game: RuleSet, players: Sequence[Player], owner: Account | None) -> Tournament:
    """A set for each combination of the players. Random takes any seats that they cannot fill."""
    players, random = list(dict.fromkeys(players)), Player.named(RANDOM)
    if len(players) < 2:
        raise Refusal("Check at least two players to benchmark.")
    seated = players + [random] * (game.rules.players - len(players))
    sets: list[SetPlan] = []
    for table in combinations(seated, game.rules.players):
        if len(sets) == MAX_SETS:
            raise Refusal(f"{len(players)} players make more than {MAX_SETS:,} sets. Check fewer.")
        sets.append(SetPlan(game, table, BENCHMARK_MATCHES, 0 if random in table else BENCHMARK_OPENING))
    kind = Tournament.Type.BENCHMARK if benchmark_core(game) < set(players) else Tournament.Type.OTHER
    return create(Tournament.free_name(f"{game} benchmark"), sets, owner, kind)
