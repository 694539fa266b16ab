"""Win three small boards of tic-tac-toe in a row.

The space that you mark, within its small board, says which board your opponent must play in next. A board that is won
or full is closed, and whoever is sent there may choose any open board.

If all boards are closed and nobody has three in a row, the match is a draw.
"""

from games import NOBODY, GameRules, Numbers, Owners

ANYWHERE = 9


class UltimateTicTacToe(GameRules):
    players = 2
    marks = Owners(9, 3, 3)  # the small boards, in reading order
    won = Owners(3, 3)
    room = Numbers(9, up_to=9, start=9)  # the spaces left in each board; 0 once it is closed
    sent_to = Numbers(up_to=ANYWHERE, start=ANYWHERE)

    def moves(self):
        boards = range(9) if self.sent_to == ANYWHERE else range(self.sent_to, self.sent_to + 1)
        for board in boards:
            if self.room[board] > 0:
                for row in range(3):
                    for column in range(3):
                        if self.marks[board, row, column] == NOBODY:
                            yield board, row, column

    def play(self, board, row, column):
        self.marks[board, row, column] = self.mover
        self.room[board] -= 1
        if in_a_row(self.marks[board], row, column):
            self.room[board] = 0
            self.won[board // 3, board % 3] = self.mover
            if in_a_row(self.won, board // 3, board % 3):
                self.win(self.mover)
                return
        target = 3 * row + column
        self.sent_to = target if self.room[target] > 0 else ANYWHERE
        if self.sent_to == ANYWHERE and not any(self.room):
            self.tie()

    def picture(self, canvas):
        for board in range(9):
            left, top = 330 * (board % 3), 330 * (board // 3)
            playable = self.room[board] > 0 and self.sent_to in (board, ANYWHERE)
            canvas.square(left + 100, top + 100, 316, "gold" if playable else "faint")
            for row in range(3):
                for column in range(3):
                    x, y = left + 100 * column, top + 100 * row
                    canvas.square(x, y, 96, "light", move=(board, row, column))
                    draw_mark(canvas, x, y, 28, self.marks[board, row, column])
            draw_mark(canvas, left + 100, top + 100, 115, self.won[board // 3, board % 3])


def in_a_row(grid, row, column):
    """Whether the mark at this space makes three in a row."""
    seat = grid[row, column]
    return (
        grid[row, 0] == grid[row, 1] == grid[row, 2]
        or grid[0, column] == grid[1, column] == grid[2, column]
        or grid[0, 0] == grid[1, 1] == grid[2, 2] == seat
        or grid[0, 2] == grid[1, 1] == grid[2, 0] == seat
    )


def draw_mark(canvas, x, y, size, seat):
    if seat == 0:
        canvas.line(x - size, y - size, x + size, y + size, size * 2 // 5, seat)
        canvas.line(x - size, y + size, x + size, y - size, size * 2 // 5, seat)
    elif seat == 1:
        canvas.circle(x, y, size * 6 // 5, seat)
        canvas.circle(x, y, size * 4 // 5, "light")
