"""What a player knows besides the board: their impulses and their flag for each other player.

A context is one number, stored with each seat and compiled into kernels: a bit for each impulse,
then three bits for each other player, in turn order from this one.
"""

from collections.abc import Iterator, Sequence

SUBTLE, RARE = 1, 2
IMPULSE_BITS, FLAG_BITS = 2, 3
FLAGS = (
    "Random",
    "Antisocial",
    "Richer Novice",
    "Richer Expert",
    "Richer",
    "Poorer Novice",
    "Poorer Expert",
    "Poorer",
)
_IMPULSE_NAMES = {SUBTLE: ("Basic", "Subtle"), RARE: ("Common", "Rare")}


def draw_impulses(number: int, seat: int) -> int:
    """A seat's impulses, from the match's random number: Subtle 1 time in 3, and Rare 1 in 5."""
    digit = number // 15**seat % 15
    subtle = SUBTLE if digit % 3 == 0 else 0
    rare = RARE if digit % 5 == 0 else 0
    return subtle | rare


def pack(impulses: int, flags: Sequence[int]) -> int:
    for other, flag in enumerate(flags):
        impulses |= flag << (IMPULSE_BITS + FLAG_BITS * other)
    return impulses


def flags_of(context: int, players: int) -> list[int]:
    return [(context >> (IMPULSE_BITS + FLAG_BITS * other)) % len(FLAGS) for other in range(players - 1)]


def impulse_names(context: int) -> list[str]:
    return [names[bool(context & bit)] for bit, names in _IMPULSE_NAMES.items()]


def variations(context: int, players: int) -> Iterator[tuple[str, str, int]]:
    """The context with each impulse and flag changed in turn: what changed, the change in words, and the result."""
    for bit, names in _IMPULSE_NAMES.items():
        had = bool(context & bit)
        yield f"impulse {bit}", f"impulse: {names[had]} to {names[not had]}", context ^ bit
    flags = flags_of(context, players)
    for other, flag in enumerate(flags):
        place = "opponent's flag" if players == 2 else f"opponent {other + 1}'s flag"
        for changed, name in enumerate(FLAGS):
            if changed != flag:
                result = pack(context & (SUBTLE | RARE), [*flags[:other], changed, *flags[other + 1 :]])
                yield place, f"{place}: {FLAGS[flag]} to {name}", result
