"""Who judges the moves that cannot be proved: a game's own bot if it has one, or else the winner of an audition."""

from typing import TYPE_CHECKING, NamedTuple

from common.jobs import Lease
from games import registry
from games.models import RuleSet
from players import directory, weights
from players.ai.algorithms import STRONGEST
from players.models import Player, Weights
from players.policies import catalogue
from tournaments.review.models import Audition

if TYPE_CHECKING:
    from tournaments.review.analysis.estimates import Judge

CHALLENGERS = 3  # the AIs that have studied a game most
WELL_STUDIED = 1_000_000  # moves


class Credit(NamedTuple):
    """What a review says of its judge."""

    name: str
    advice: str = ""  # on how to get a better one


def own_bot(game: RuleSet) -> Player | None:
    """The stock bot that plays by the solved game, or else its family's expert."""
    family = registry.FAMILIES[game.family]
    kinds = {name: family.bot_kinds[kind] for name, (kind, _) in family.bots.items() if kind in family.bot_kinds}
    exact = [name for name, kind in kinds.items() if kind.exact and not kind.samples]
    names = [name for name in (*exact, family.levels.get("expert")) if name in kinds]
    return next((directory.stock_bot(name) for name in names if not kinds[name].unfit(game.rules)), None)


def _challengers(game: RuleSet) -> list[Weights]:
    """Their weights. A fork that has learned nothing of its own is left out."""
    if own_bot(game):
        return []
    studied = Weights.objects.filter(game=game, state=Weights.State.CURRENT, player__archived=False)
    distinct: dict[str, Weights] = {}
    for each in studied.defer("arrays").select_related("player").order_by("-moves_studied", "player_id").iterator():
        if not weights.is_outdated(each, each.player, game):
            distinct.setdefault(each.digest, each)
        if len(distinct) == CHALLENGERS:
            break
    return [*distinct.values()]


def field_of(game: RuleSet) -> str:
    """It changes when the challengers do, or the studies of one of them double."""
    return _field(_challengers(game))


def _field(challengers: list[Weights]) -> str:
    return " ".join(sorted(f"{each.player_id}:{each.moves_studied.bit_length()}" for each in challengers))


def _audition(game: RuleSet) -> Audition:
    """The game's audition, begun anew if its field has changed. It is over once it has no challengers left."""
    challengers = _challengers(game)
    start = {"field": _field(challengers), "challengers": [each.player_id for each in challengers]}
    held, _ = Audition.objects.get_or_create(game=game, defaults=start)
    if held.field != start["field"]:
        held = Audition(game=game, **start)
        held.save()
    return held


def await_audition(lease: Lease, game: RuleSet) -> bool:
    """If the game's judge is not yet known, end a job's slice, and have the job wait for it."""
    with lease.writing():
        held = _audition(game)
    if held.challengers:
        with lease.commit() as then:
            then.after = [held.work]
    return bool(held.challengers)


def best(game: RuleSet) -> tuple["Judge", Credit]:
    from tournaments.review.analysis import estimates  # loads the engine, which asking for a review does not need

    if bot := own_bot(game):
        return estimates.bot_judge(bot.kind.current_policy(game), bot.kind.exact), Credit(bot.name)
    return contestant(game, Audition.objects.filter(game=game).values_list("best", flat=True).first())


def contestant(game: RuleSet, ai: int | None) -> tuple["Judge", Credit]:
    """An AI as a judge; or the search, for None and for an AI that no longer knows the game."""
    from players.policies.ai import AiPolicy
    from tournaments.review.analysis import estimates

    current = Weights.objects.filter(player=ai or 0, game=game, state=Weights.State.CURRENT)
    version = current.defer("arrays").select_related("player", "game").first()
    if version is None or weights.is_outdated(version, version.player, game):
        advice = "No AI here plays this game better than that search. Coaching one would improve the estimates."
        name = f"the built-in {catalogue.search_for(game.rules).upper()} search"
        return estimates.search_judge(game.engine), Credit(name, advice)
    player = version.player
    policy = player.kind.policy(game, version)
    assert isinstance(policy, AiPolicy)
    is_strongest = player.algorithm == STRONGEST["algorithm"] and version.moves_studied >= WELL_STUDIED
    advice = "" if is_strongest else "Coaching a Strongest AI at this game, for longer, would improve the estimates."
    return estimates.ai_judge(policy.scorer), Credit(player.name, advice)
