"""Sow seeds around the board, and gather the most in your store.

Take all the seeds from one of your pits, and sow them one by one, anticlockwise: into your pits, your store and your
opponent's pits, but not their store. If the last seed lands in your store, you move again.

If it lands in an empty pit of yours, and there are seeds opposite, you capture it and them.

When either side has no seeds left, each player stores those on their own side. The fuller store wins.
"""

from games import GameRules, Numbers

PITS = 6
SEEDS = 4
ALL_SEEDS = 2 * PITS * SEEDS
# Where the seeds of a pit are drawn.
HEAP = ((-9, -9), (9, 9), (10, -10), (-10, 10), (0, -25), (0, 25), (-25, 0), (25, 0), (22, -22), (-22, 22), (22, 22))


class Kalah(GameRules):
    players = 2
    pits = Numbers(PITS, up_to=ALL_SEEDS, start=SEEDS, each_seat=True)
    store = Numbers(up_to=ALL_SEEDS, each_seat=True)

    def moves(self):
        for pit in range(PITS):
            if self.pits[self.mover, pit] > 0:
                yield pit

    def play(self, pit):
        side, pit = self.sow(pit)
        if pit == PITS:
            self.next = self.mover
        elif side == self.mover and self.pits[side, pit] == 1:
            self.capture(pit)
        if not any(self.pits[0]) or not any(self.pits[1]):
            self.finish()

    def sow(self, pit):
        """Returns where the last seed lands. The store counts as the pit after the last."""
        side = self.mover
        seeds = self.pits[side, pit]
        self.pits[side, pit] = 0
        for _ in range(seeds):
            pit += 1
            if pit == PITS and side == self.mover:
                self.store[side] += 1
                continue
            if pit >= PITS:
                side, pit = 1 - side, 0
            self.pits[side, pit] += 1
        return side, pit

    def capture(self, pit):
        opposite = 1 - self.mover, PITS - 1 - pit
        if self.pits[opposite] > 0:
            self.store[self.mover] += self.pits[opposite] + 1
            self.pits[opposite] = 0
            self.pits[self.mover, pit] = 0

    def finish(self):
        for seat in range(2):
            for pit in range(PITS):
                self.store[seat] += self.pits[seat, pit]
                self.pits[seat, pit] = 0
        self.score(self.store)

    def picture(self, canvas):
        canvas.rectangle(50 * PITS + 50, 0, 100 * PITS + 220, 340, "wood")
        for seat, down in ((0, 1), (1, -1)):
            x = 100 * PITS + 100 if seat == 0 else 0
            canvas.line(x, -85, x, 85, 84, seat)
            canvas.text(x, 0, self.store[seat], 52, "light")
            for pit in range(PITS):
                x = 100 + 100 * pit if seat == 0 else 100 * (PITS - pit)
                seeds = self.pits[seat, pit]
                canvas.circle(x, 56 * down, 46, "dark", move=pit if seat == self.mover else None)
                for seed in range(min(seeds, len(HEAP))):
                    canvas.circle(x + HEAP[seed][0], 56 * down + HEAP[seed][1], 9, "light")
                canvas.text(x, 134 * down, seeds, 40, seat)
