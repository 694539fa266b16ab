"""A move's features in a player's words, and the changes to a position that a sensitivity analysis tries."""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from games.authored import fields, layout
from games.authored.language.program import Field, Program
from games.authored.learning import features, plan
from games.authored.learning.plan import Meaning, Plan
from games.interface import Reason, Variation

_OUTCOMES = ("loses the match", "draws the match", "wins the match")
_TURNS = ("passes the turn", "keeps the turn", "leaves the rest to chance")


def _index(field: Field, place: int) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(place - layout.FIELDS - field.offset, field.shape)))


def reasons(seen: Plan, before: np.ndarray, after: np.ndarray, present: Mapping[int, float]) -> Iterator[Reason]:
    seat = int(before[layout.MOVER])
    firsts = [each.first for each in seen.meanings]
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    spaces: dict[tuple[str, str], set[str]] = defaultdict(set)
    for feature in present:
        block, within = divmod(feature - features.OUTCOME_FEATURES, seen.block)
        if block < 0:
            groups[_OUTCOMES[feature], ""].append(feature)
        elif within < features.FIRST_FREE:
            groups[_TURNS[block], "turn"].append(feature)
        else:
            meaning = seen.meanings[bisect.bisect_right(firsts, within) - 1]
            places = seen.cells["place"][seat, list(meaning.cells)].tolist()
            changed = any(before[place] != after[place] for place in places)
            said = _said(seen.program, meaning, seat, places, changed, after)
            groups[said].append(feature)
            if changed:
                own = places[:1] if meaning.kind == plan.VALUE else places
                spaces[said].update(fields.space_name(meaning.field, _index(meaning.field, place)) for place in own)
    for (words, topic), grouped in groups.items():
        yield Reason(words, grouped, sorted(spaces[words, topic]), topic)


def _said(
    program: Program, meaning: Meaning, seat: int, places: list[int], changed: bool, after: np.ndarray
) -> tuple[str, str]:
    """The words for a feature, and their topic."""
    field = meaning.field
    name = fields.in_words(meaning.field)
    if meaning.kind == plan.LEAD:
        values = fields.cells(field, after.tolist())
        seats = range(program.players)
        size = field.size // program.players
        sums = [values.count(each) if field.owners else sum(values[each * size :][:size]) for each in seats]
        lead = sums.pop(seat) - max(sums)
        standing = f"{abs(lead)} {'ahead' if lead > 0 else 'behind'}" if lead else "level"
        return f"leaves {fields.SEAT_NAMES[seat]} {standing} in {name}", f"lead in {name}"
    if meaning.kind == plan.COUNT:
        return f"leaves this mix of {name}", ""
    if meaning.kind == plan.PATTERNS:
        return f"leaves these patterns in {name}", ""
    if meaning.kind == plan.GAPS:
        return f"leaves these runs in {name} one piece short", ""
    if meaning.kind == plan.RUN and changed:
        return f"changes the runs of neighbours in {name}", ""
    if changed or len(field.shape) == field.each_seat:
        cell = fields.cell_name(field, _index(field, places[0]))
        return f"leaves {cell} {'' if field.owners else 'at '}{fields.value_name(field, int(after[places[0]]))}", cell
    return f"leaves the rest of {name} unchanged", ""


def variations(program: Program, state: np.ndarray) -> Iterator[Variation]:
    """Each cell with every other owner, or with one more and one less."""
    for field in program.fields.values():
        values = fields.cells(field, state.tolist())
        for cell, (index, value) in enumerate(zip(fields.indices(field), values, strict=True)):
            place = fields.cell_name(field, index)
            for other in range(field.low, field.high + 1) if field.owners else (value - 1, value + 1):
                if other != value and field.low <= other <= field.high:
                    changed = state.copy()
                    changed[layout.FIELDS + field.offset + cell] = other
                    change = f"{fields.value_name(field, value)} to {fields.value_name(field, other)}"
                    yield Variation(place, f"{place}: {change}", changed)
