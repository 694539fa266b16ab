"""Grid games as the manual describes them, written for clarity and sharing nothing with the engine."""

from games.grid.reading import DEFAULTS

AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
COLOURS = ("black", "white")


def point(name):
    return tuple(map(int, name.split(",")))


def name(point):
    return "{},{}".format(*point)


class PlainGame:
    def __init__(self, record, step_limit):
        self.rules = rules = DEFAULTS | record
        self.columns, self.rows = rules["sides"]
        everywhere = {(x + 1, y + 1) for x in range(self.columns) for y in range(self.rows)}
        self.spaces = everywhere - {*map(point, rules["locked"])}
        self.around = [(x, y) for x, y in AROUND if rules["board"] == "squares" or x != y]
        self.pieces = {point(where): colour for where, colour in rules["placed"].items()}
        self.colours, self.mover, self.made, self.outcomes = [*COLOURS], 0, 0, None
        self.steps_left = step_limit or 10**9

    def ways(self, names, colour):
        ahead = 1 if colour == "black" else -1
        fits = {
            "forward": lambda x, y: (x, y) == (0, ahead),
            "forward-diagonal": lambda x, y: x and y == ahead,
            "orthogonal": lambda x, y: not (x and y),
            "diagonal": lambda x, y: x and y,
        }
        return [way for way in self.around if any(fits[each](*way) for each in names)]

    def after(self, colour, source, target):
        pieces = {where: each for where, each in self.pieces.items() if where != source} | {target: colour}
        for x, y in self.around if self.rules["capture"] == "flip" else ():
            run, at = [], (target[0] + x, target[1] + y)
            while pieces.get(at, colour) != colour:
                run, at = [*run, at], (at[0] + x, at[1] + y)
            if at in pieces:
                pieces |= dict.fromkeys(run, colour)
        return pieces

    def moves_of(self, colour):
        empty, rules = self.spaces - self.pieces.keys(), self.rules
        own = {where for where, each in self.pieces.items() if each == colour}
        found = [(None, target) for target in empty if rules["action"] == "place"]
        for names, targets in ((rules["steps"], empty), (rules["capture_steps"], self.pieces.keys() - own)):
            steps = ((at, (at[0] + x, at[1] + y)) for x, y in self.ways(names, colour) for at in own)
            found += [(source, target) for source, target in steps if target in targets]
        if rules["must_capture"]:
            theirs = len(self.pieces) - len(own)
            found = [
                move for move in found if sum(each != colour for each in self.after(colour, *move).values()) < theirs
            ]
        return [">".join(name(each) for each in move if each) for move in found]

    @property
    def moves(self):
        if self.outcomes:
            return []
        return sorted(
            (self.moves_of(self.colours[self.mover]) or ["pass"]) + ["swap"] * (self.rules["swap"] and self.made == 1)
        )

    def has_won(self, colour):
        own, goal = {where for where, each in self.pieces.items() if each == colour}, self.rules["goal"]
        if goal == "reach":
            return any(y == (self.rows if colour == "black" else 1) for _, y in own)
        if goal == "line":
            length = range(self.rules["line"])
            return any(all((x + i * dx, y + i * dy) in own for i in length) for x, y in own for dx, dy in self.around)
        axis = int(colour == "black")
        chain = [where for where in own if where[axis] == 1 and goal == "connect"]
        for x, y in chain:
            chain += [at for dx, dy in self.around if (at := (x + dx, y + dy)) in own and at not in chain]
        return any(where[axis] == self.rules["sides"][axis] for where in chain)

    def play(self, text):
        if text == "swap":
            self.colours.reverse()
        own, other = self.colours[self.mover], self.colours[1 - self.mover]
        if text not in ("pass", "swap"):
            *source, target = map(point, text.split(">"))
            self.pieces, self.steps_left = self.after(own, next(iter(source), None), target), self.steps_left - 1
        stuck, goal = not self.moves_of(other), self.rules["goal"]
        if self.has_won(own) or (stuck and goal in ("reach", "last-move")):
            self.finish(1)
        elif not self.steps_left or (stuck and not self.moves_of(own)):
            self.finish(sum(1 if each == own else -1 for each in self.pieces.values()) if goal == "most" else 0)
        self.mover, self.made = 1 - self.mover, self.made + 1

    def finish(self, lead):
        outcomes = ["draw", "draw"] if lead == 0 else ["win", "lose"] if lead > 0 else ["lose", "win"]
        self.outcomes = outcomes[:: -1 if self.mover else 1]
