"""Benchmark and Social tournaments: a set for each combination of some players."""

from collections.abc import Sequence
from itertools import combinations

from common.errors import Refusal
from games.models import RuleSet
from players.models import RANDOM, Account, Player
from tournaments.models import Favoritism, Standing, Tournament
from tournaments.record import standings
from tournaments.running import planning

MATCHES, OPENING = 100, 2
NOTABLE_BOOST = 0.07


def benchmark_core(game: RuleSet) -> set[Player]:
    """Random, the top bot, and the bot that it is most favored by."""
    top = standings.leaders(game).exclude(player__type=Player.Type.HUMAN).first()
    core = (top.player, standings.most_favored_by(top.player, game)) if top else ()
    return {Player.named(RANDOM), *filter(None, core)}


def create_benchmark(game: RuleSet, players: Sequence[Player], owner: Account | None, name: str = "") -> Tournament:
    kind = Tournament.Type.BENCHMARK if benchmark_core(game) < set(players) else Tournament.Type.OTHER
    return planning.create(Tournament.free_name(name or f"{game} benchmark"), _sets(game, players), owner, kind)


def create_social(standing: Standing, others: Sequence[Player], owner: Account) -> Tournament:
    """Plan a Social tournament from a player's Favoritism tab. That player takes part too, if it is a bot."""
    players = [*([] if standing.player.is_human else [standing.player]), *others]
    dealings = [pair.dealings for pair in Favoritism.objects.filter(a=standing, b__player__in=others)]
    notable = any(max(each.win_boost, each.draw_boost, each.kick_back) > NOTABLE_BOOST for each in dealings)
    kind = Tournament.Type.SOCIAL if notable and Player.named(RANDOM) in players else Tournament.Type.OTHER
    return planning.create(Tournament.free_name(f"{standing.game} social"), _sets(standing.game, players), owner, kind)


def _sets(game: RuleSet, players: Sequence[Player]) -> list[planning.SetPlan]:
    """A set for each combination of the players. Random takes any seats that they cannot fill."""
    players = list(dict.fromkeys(players))
    random = Player.named(RANDOM)
    if len(players) < 2:
        raise Refusal("A tournament needs at least two players. Check some more.")
    sets: list[planning.SetPlan] = []
    for table in combinations(players + [random] * (game.rules.players - len(players)), game.rules.players):
        if len(sets) == planning.MAX_SETS:
            raise Refusal(f"{len(players)} players make more than {planning.MAX_SETS:,} sets. Check fewer.")
        sets.append(planning.SetPlan(game, table, MATCHES, 0 if random in table else OPENING))
    return sets
