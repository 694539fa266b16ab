"""Fowl Play written the slow and obvious way, for small decks: every state, and value iteration to the limit."""

import itertools


def states(rules):
    ranges = rules.goal, rules.goal, rules.goal + 1, rules.wolves, rules.chickens + 1
    return [
        (i, j, k, w, c) for i, j, k, w, c in itertools.product(*map(range, ranges)) if k <= c and i + k <= rules.goal
    ]


def action_chances(rules, mine, theirs, state):
    """By drawing and by holding; None for a move that is not allowed. The tables hold each mover's chance."""
    i, j, k, w, c = state
    if i + k == rules.goal:
        return None, 1.0
    chickens, wolves = rules.chickens - c, rules.wolves - w
    after_wolf = 1 - theirs[(j, i, 0, w + 1, c) if wolves > 1 else (j, i, 0, 0, 0)]
    after_chicken = mine[i, j, k + 1, w, c + 1] if chickens else 0
    draw = (chickens * after_chicken + wolves * after_wolf) / (chickens + wolves)
    return draw, 1 - theirs[j, i + k, 0, w, c] if k else None


def iterate(rules, players=(None, None)):
    """A table for each player: a function from a state to the chance of drawing, or None for best play."""
    every = sorted(states(rules), key=lambda state: (-state[0] - state[1], -state[3], -state[2]))
    tables, change = [dict.fromkeys(every, 0.5) for _ in players], 1
    while change > 1e-13:
        change = 0
        for state, (side, player) in itertools.product(every, enumerate(players)):
            draw, hold = action_chances(rules, tables[side], tables[1 - side], state)
            if player is None or None in (draw, hold):
                value = max(chance for chance in (draw, hold) if chance is not None)
            else:
                value = player(*state) * draw + (1 - player(*state)) * hold
            change, tables[side][state] = max(change, abs(value - tables[side][state])), value
    return tables
