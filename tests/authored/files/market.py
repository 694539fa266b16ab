"""Buy cards from a market, for three."""

from games import GameRules, Numbers

KINDS: int = 4


class Market(GameRules):
    SHOWN = 2
    deck = Numbers(KINDS, up_to=6, start=6)
    offer = Numbers(SHOWN, up_to=KINDS - 1)
    hand = Numbers(KINDS, up_to=6, each_seat=True)
    score = Numbers(up_to=200, each_seat=True)
    players = 3

    def setup(self) -> None:
        for place in range(self.SHOWN):
            self.offer[place] = self.draw(self.deck)
        self.next = self.roll(self.players) - 1

    @property
    def left(self):
        return sum(self.deck)

    @staticmethod
    def worth(count, *, bonus=0):
        return count**2 + bonus

    def moves(self):
        yield "gamble"
        yield from (("take", place) for place in range(Market.SHOWN))

    def play(self, what, place=0):
        print(f"{self.mover} plays {what} at {place:.1f}")
        kind = self.draw(self.deck) if what == "gamble" else self.offer[place]
        self.hand[self.mover, kind] += 1
        self.score[self.mover] = sum(self.worth(count, bonus=kind) for kind, count in enumerate(self.hand[self.mover]))
        if self.left < 2:
            best, seat = max((self.score[seat], seat) for seat in range(self.players))
            assert best > 0
            self.win(seat)
        elif what == "take":
            self.offer[place] = self.draw(self.deck)
