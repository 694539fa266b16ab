"""Roll a die as often as you dare, and be the first to 100.

Each roll adds to your turn's total, but a 1 loses that total and ends your turn. Hold to bank it.
"""

from games import GameRules, Numbers

GOAL = 100
PIPS = (
    (),
    ((0, 0),),
    ((-1, -1), (1, 1)),
    ((-1, -1), (0, 0), (1, 1)),
    ((-1, -1), (1, -1), (-1, 1), (1, 1)),
    ((-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)),
    ((-1, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (1, 1)),
)


class Pig(GameRules):
    players = 2
    banked = Numbers(up_to=GOAL + 5, each_seat=True)
    total = Numbers(up_to=GOAL + 5)

    def moves(self):
        if self.banked[self.mover] + self.total < GOAL:
            yield "roll"
        yield "hold"

    def play(self, move):
        if move == "hold":
            self.banked[self.mover] += self.total
            self.total = 0
            if self.banked[self.mover] >= GOAL:
                self.win(self.mover)
            return
        die = self.roll(6)
        if die == 1:
            self.total = 0
        else:
            self.total += die
            self.next = self.mover

    def picture(self, canvas):
        for seat in range(self.players):
            y = 70 * seat
            banked = min(self.banked[seat], GOAL)
            at_stake = self.total if seat == self.mover else 0
            canvas.line(0, y, 400, y, 36, "faint")
            if at_stake:
                canvas.line(0, y, 400 * min(banked + at_stake, GOAL) // GOAL, y, 36, "gold")
            canvas.line(0, y, 400 * banked // GOAL, y, 36, seat)
            canvas.text(465, y, self.banked[seat], 40)
        canvas.square(110, 220, 148, "dark")
        canvas.square(110, 220, 140, "light")
        for across, down in PIPS[canvas.last_roll]:
            canvas.circle(110 + 38 * across, 220 + 38 * down, 13, "ink")
        if not canvas.last_roll:
            canvas.text(110, 220, "?", 80, "faint")
        canvas.text(350, 180, "This turn", 28)
        canvas.text(350, 245, self.total, 80)
