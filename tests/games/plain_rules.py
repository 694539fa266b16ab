"""The rules of line games, read plainly and slowly from a record. It shares no code with the engine."""

from itertools import product

COLOURS = ["black", "white", "red", "blue"]
DIRECTIONS = [step for step in product((-1, 0, 1), repeat=3) if any(step)]
LEAPS = [step for step in product(range(-2, 3), repeat=3) if sorted(map(abs, step)) == [0, 1, 2]]


def shifted(point, step):
    return tuple(a + b for a, b in zip(point, step, strict=True))


class PlainMatch:
    def __init__(self, record):
        self.rules = record
        self.stacks = record["board"] == "stacks"
        self.points = list(product(*(range(1, side + 1) for side in record["sides"])))
        by_name = {self.name(point): point for point in self.points}
        self.pieces = {by_name[name]: colour for name, colour in record["placed"].items()}
        self.locked = {by_name[name] for name in record["locked"]}
        self.reserve = dict(zip(COLOURS, record["reserve"], strict=False))
        self.mover, self.made_this_turn, self.steps, self.outcomes = 0, 0, [], None

    def name(self, point):
        x, y, z = point
        if self.stacks:
            return f"{x},{z}" if self.rules["sides"][1] == 1 else f"{x},{y},{z}"
        return f"{x},{y}" if self.rules["sides"][2] == 1 else f"{x},{y},{z}"

    def free(self, point):
        return point in self.points and point not in self.pieces and point not in self.locked

    def can_rest(self, point):
        x, y, z = point
        return self.free(point) and not (self.stacks and any(self.free((x, y, below)) for below in range(1, z)))

    def moves_of(self, seat):
        """Each move's text, with where its piece comes from and where it goes."""
        own = [COLOURS[seat]] if self.rules["colours"] == "assigned" else list(self.reserve)
        moves = {}
        if any(self.reserve[colour] for colour in own):
            for colour, point in product(own, self.points):
                if self.reserve[colour] and self.can_rest(point):
                    text = self.name(point).rsplit(",", 1)[0] if self.stacks else self.name(point)
                    moves[f"{text}={colour}" if self.rules["colours"] == "chosen" else text] = colour, point
        elif self.rules["movement"] != "none":
            for source in [point for point, colour in self.pieces.items() if colour in own]:
                covered = self.stacks and any(p[:2] == source[:2] and p[2] > source[2] for p in self.pieces)
                for point in [] if covered else self.reach(source):
                    if self.can_rest(point) and not (self.stacks and point[:2] == source[:2]):
                        moves[f"{self.name(source)}>{self.name(point)}"] = source, point
        return moves

    def reach(self, source):
        if self.rules["movement"] == "adjacent":
            return [shifted(source, step) for step in DIRECTIONS]
        reached = [shifted(source, leap) for leap in LEAPS]
        for step in DIRECTIONS:
            point = source
            while self.free(point := shifted(point, step)):
                reached.append(point)
        return reached

    def legal(self):
        return [] if self.outcomes else sorted(self.moves_of(self.mover)) or ["pass"]

    def longest_row(self, colour):
        longest = 0
        for point, step in product(self.pieces, DIRECTIONS):
            length = 0
            while self.pieces.get(point) == colour and (self.rules["diagonals"] or sum(map(abs, step)) == 1):
                length, point = length + 1, shifted(point, step)
            longest = max(longest, length)
        return longest

    def play(self, text):
        seats, stalled = range(self.rules["players"]), False
        if text != "pass":
            source, point = self.moves_of(self.mover)[text]
            if source in COLOURS:
                self.reserve[source] -= 1
                self.pieces[point] = source
            else:
                step = dict(self.pieces), self.mover, self.made_this_turn, text
                stalled = step in self.steps or len(self.steps) == 199
                self.steps.append(step)
                self.pieces[point] = self.pieces.pop(source)
            if self.rules["line"] and self.longest_row(self.pieces[point]) >= self.rules["line"]:
                maker, others = ("win", "lose") if self.rules["line_outcome"] == "wins" else ("lose", "win")
                self.outcomes = [maker if seat == self.mover else others for seat in seats]
                return
        if stalled or not any(self.moves_of(seat) for seat in seats):
            self.outcomes = self.stalemate(seats)
        self.made_this_turn += 1
        if text == "pass" or self.made_this_turn == self.rules["pieces_a_turn"]:
            self.mover, self.made_this_turn = (self.mover + 1) % len(seats), 0

    def stalemate(self, seats):
        rule = self.rules["stalemate"]
        rows = [self.longest_row(COLOURS[seat]) for seat in seats]
        if rule == "longest-row-wins" and len(set(rows)) > 1:
            return ["win" if row == max(rows) else "lose" for row in rows]
        if rule == "shortest-row-loses" and len(set(rows)) > 1:
            return ["lose" if row == min(rows) else "win" for row in rows]
        return [{"all-win": "win", "all-lose": "lose"}.get(rule, "draw")] * len(seats)
