"""Go on 9×9, with area scoring and simple ko. It is about the most that the limits must leave room for."""

import games
from games import GameRules, Numbers, Owners

SIDE = 9
POINTS = SIDE * SIDE
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def beside(point):
    row, column = divmod(point, SIDE)
    for down, across in STEPS:
        if 0 <= row + down < SIDE and 0 <= column + across < SIDE:
            yield point + down * SIDE + across


NEIGHBOURS = tuple(tuple(beside(point)) for point in range(POINTS))


class Go(GameRules):
    players = 2
    longest = 400
    board = Owners(SIDE, SIDE)
    group = Numbers(POINTS, up_to=POINTS)
    liberties = Numbers(POINTS + 1, up_to=4 * POINTS)
    ko = Numbers(up_to=POINTS)
    passes = Numbers(up_to=2)
    area = Numbers(up_to=POINTS, each_seat=True)

    def at(self, point):
        return self.board[divmod(point, SIDE)]

    def survey(self):
        for point in range(POINTS):
            self.group[point] = point + 1
            self.liberties[point + 1] = 0
        changed = True
        while changed:
            changed = False
            for point in range(POINTS):
                for other in NEIGHBOURS[point]:
                    if self.at(other) == self.at(point) and self.group[other] < self.group[point]:
                        self.group[point], changed = self.group[other], True
        for point in range(POINTS):
            if self.at(point) == games.NOBODY:
                for place, other in enumerate(NEIGHBOURS[point]):
                    if all(self.group[NEIGHBOURS[point][i]] != self.group[other] for i in range(place)):
                        self.liberties[self.group[other]] += 1

    def breathes(self, other):
        if self.at(other) == games.NOBODY:
            return True
        return (self.liberties[self.group[other]] > 1) == (self.at(other) == self.mover)

    def moves(self):
        for point in range(POINTS):
            if (
                self.at(point) == games.NOBODY
                and point + 1 != self.ko
                and any(self.breathes(n) for n in NEIGHBOURS[point])
            ):
                yield divmod(point, SIDE)
        yield "pass"

    def play(self, row, column=None):
        self.ko = 0
        if column is None:
            self.passes += 1
            if self.passes == 2:
                self.count()
            return
        self.passes, taken, last = 0, 0, 0
        self.board[row, column] = self.mover
        self.survey()
        for point in range(POINTS):
            if self.at(point) == 1 - self.mover and not self.liberties[self.group[point]]:
                self.board[point // SIDE][point % SIDE] = games.NOBODY
                taken, last = taken + 1, point
        if taken:
            self.survey()
        if taken == 1 and not any(self.at(other) == self.mover for other in NEIGHBOURS[row * SIDE + column]):
            self.ko = last + 1

    def touches(self, group, seat):
        return any(self.at(n) == seat for p in range(POINTS) if self.group[p] == group for n in NEIGHBOURS[p])

    def count(self):
        self.survey()
        for point in range(POINTS):
            for seat in (0, 1):
                own = self.at(point) == games.NOBODY and not self.touches(self.group[point], 1 - seat)
                self.area[seat] += self.at(point) == seat or own
        self.score(self.area)
