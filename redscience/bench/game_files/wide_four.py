"""Drop discs into a frame of 7 rows and 8 columns, and make four in a row."""

from games import NOBODY, GameRules, Owners

ROWS, COLUMNS, LINE = 7, 8, 4
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class WideFour(GameRules):
    players = 2
    board = Owners(ROWS, COLUMNS)

    def moves(self):
        for column in range(COLUMNS):
            if self.board[0, column] == NOBODY:
                yield column

    def run(self, row, column, down, across):
        length = 0
        row, column = row + down, column + across
        while 0 <= row < ROWS and 0 <= column < COLUMNS and self.board[row, column] == self.mover:
            length += 1
            row, column = row + down, column + across
        return length

    def play(self, column):
        row = max(row for row in range(ROWS) if self.board[row, column] == NOBODY)
        self.board[row, column] = self.mover
        if any(1 + self.run(row, column, a, b) + self.run(row, column, -a, -b) >= LINE for a, b in DIRECTIONS):
            self.win(self.mover)
        elif all(self.board[0, column] != NOBODY for column in range(COLUMNS)):
            self.tie()
