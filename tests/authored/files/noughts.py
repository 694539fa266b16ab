"""Three in a row."""

from games import NOBODY, GameRules, Owners

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Noughts(GameRules):
    players = 2
    board = Owners(9)

    def moves(self):
        for cell in range(9):
            if self.board[cell] == NOBODY:
                yield cell

    def play(self, cell):
        self.board[cell] = self.mover
        if NOBODY not in self.board:
            self.tie()
        if any(all(self.board[cell] == self.mover for cell in line) for line in LINES):
            self.win(self.mover)
