"""Every kind of built-in bot, and the stock bots."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from common.errors import Refusal
from common.names import quoted, unknown
from games import registry
from games.interface import BotKind, Game, Option, Rules

if TYPE_CHECKING:
    from players.policies.interface import Policy

MCTS, RAVE = "mcts", "rave"
MAX_SIMULATIONS = 20_000
SEARCH_WORK = 750_000_000  # for a move, in the units of `Rules.move_work`; no stock game needs as much
_GROUPED = re.compile(r"\d{1,3}(,\d{3})+")  # as the hints write a number
_THOUSANDS_DOT = re.compile(r"\.\d{3}$")  # 1.000 may mean a thousand, and must not pass for 1
YARDSTICK_SIMULATIONS = 1_000
_YARDSTICK_WORK = SEARCH_WORK // 5  # for a move: each point of Strength takes a few thousand
_TINY = 9  # moves in a match; plain MCTS sees to the end of such a game, and RAVE plays it no better


def _tree_search(label: str, move_work: Callable[[Rules], int]) -> BotKind:
    """`move_work` is what a move of one of its rollouts takes."""

    def caveat(rules: Rules, options: Mapping[str, Any]) -> str | None:
        if options["simulations"] * rules.rollout_moves * move_work(rules) <= SEARCH_WORK:
            return None
        return (
            f"this game is slow to simulate, so its search may be cut short of {options['simulations']:,} simulations"
        )

    return BotKind(label, None, lambda _: None, {"simulations": _SIMULATIONS}, samples=True, caveat=caveat)


_SIMULATIONS = Option("Simulations", 1_000, "Random matches played out for each move.", 1, MAX_SIMULATIONS)
_SEARCHES = {
    MCTS: _tree_search("Monte Carlo tree search", lambda rules: rules.move_work),
    RAVE: _tree_search("Monte Carlo tree search with RAVE", lambda rules: rules.alert_work),
}


def kinds() -> dict[str, BotKind]:
    own = {key: kind for family in registry.FAMILIES.values() for key, kind in family.bot_kinds.items()}
    return _SEARCHES | own


def stock() -> dict[str, tuple[str, Mapping[str, Any]]]:
    """Each stock bot's kind and options, by name. Random has no kind, and is not listed."""
    own = {name: bot for family in registry.FAMILIES.values() for name, bot in family.bots.items()}
    searches = [(MCTS, 100), (MCTS, 1_000), (MCTS, 10_000), (RAVE, 1_000), (RAVE, 10_000)]
    return {f"{kind.upper()}-{count}": (kind, {"simulations": count}) for kind, count in searches} | own


def standard(family: str, rules: Rules) -> str:
    """The name of the bot that others are measured against at a game."""
    name = registry.FAMILIES[family].standard
    return (
        name
        if name and not kinds()[stock()[name][0]].unfit(rules)
        else f"{search_for(rules).upper()}-{YARDSTICK_SIMULATIONS}"
    )


def search_for(rules: Rules) -> str:
    """The kind of general search to measure by. RAVE is the stronger at all but tiny games, and can be too slow."""
    work = YARDSTICK_SIMULATIONS * rules.rollout_moves * rules.alert_work
    return RAVE if rules.rollout_moves > _TINY and work <= _YARDSTICK_WORK else MCTS


def filled(kind: str, options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: option.default for key, option in kinds()[kind].options.items()} | dict(options)


def policy(kind: str, game: Game, options: Mapping[str, Any]) -> "Policy":
    from players.policies import bots
    from players.policies.searches import (
        mcts,
        rave,  # these load Numba, which listing the bots does not need
    )

    options = filled(kind, options)
    if parameters := kinds()[kind].parameters:
        return bots.FamilyBotPolicy(parameters(game, options))
    search = {MCTS: mcts, RAVE: rave}[kind]
    return bots.TreeSearchPolicy(search.search_for, options["simulations"], SEARCH_WORK)


def checked_options(kind: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """All of a kind's options, from those that a trainer set. Numbers may come as text."""
    declared = kinds()[kind].options
    for key in given.keys() - declared.keys():
        raise unknown("option", key, declared)
    return {key: checked_option(option, given.get(key, option.default)) for key, option in declared.items()}


def checked_option(option: Option, value: Any) -> float | str:
    if option.choices:
        if value not in option.choices:
            raise Refusal(f"{option.label} must be one of {', '.join(option.choices)}, not {quoted(str(value))}.")
        return value
    whole = isinstance(option.default, int)
    try:
        number = float(str(value).replace(",", "") if whole and _GROUPED.fullmatch(str(value)) else value)
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if not option.low <= number <= option.high or (
        whole and (not number.is_integer() or _THOUSANDS_DOT.search(str(value)))
    ):
        wanted = f"a {'whole ' if whole else ''}number from {option.low:,} to {option.high:,}"
        raise Refusal(f"{option.label} must be {wanted}, not {quoted(str(value))}.")
    return int(number) if whole else number
