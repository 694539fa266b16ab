"""Sow seeds, and capture the twos and threes that you make on your opponent's side.

This is Oware without the duty to feed: a player who has no seeds to sow ends the match.
"""

from games import GameRules, Numbers


class Oware(GameRules):
    players = 2
    longest = 200
    houses = Numbers(12, up_to=48, start=4)
    captured = Numbers(up_to=48, each_seat=True)

    def moves(self):
        for house in range(6 * self.mover, 6 * self.mover + 6):
            if self.houses[house]:
                yield house

    def play(self, house):
        seeds, last = self.houses[house], house
        self.houses[house] = 0
        while seeds:
            last = (last + 1) % 12
            if last != house:
                self.houses[last] += 1
                seeds -= 1
        while last // 6 != self.mover and self.houses[last] in (2, 3):
            self.captured[self.mover] += self.houses[last]
            self.houses[last] = 0
            last = (last - 1) % 12
        if max(self.captured) > 24 or not any(self.houses[6 * self.next + i] for i in range(6)):
            for house in range(12):
                self.captured[house // 6] += self.houses[house]
                self.houses[house] = 0
            self.score(self.captured)
