"""Jump your opponent's pieces until they have no move left.

A piece steps diagonally forwards, or jumps over an opposing piece to the empty square beyond, and captures it. If you
can jump you must, and a piece that has jumped goes on jumping for as long as it can. Each jump is a move of its own.

A piece that reaches the far row is crowned, which ends the turn. A king also moves backwards.

A player with no move loses. After 40 moves in a row with no capture, the match is a draw.
"""

from games import NOBODY, GameRules, Numbers, Owners

SIZE = 8
DARK_SQUARES = tuple((row, column) for row in range(SIZE) for column in range(SIZE) if (row + column) % 2)
ROWS_OF_PIECES = 3
PATIENCE = 40
FORWARDS = (-1, 1)  # for each seat: the first plays up the board
FAR_ROW = (0, SIZE - 1)
STEP, JUMP = 1, 2


class Checkers(GameRules):
    players = 2
    pieces = Owners(SIZE, SIZE)
    kings = Numbers(SIZE, SIZE, up_to=1)
    jumper = Numbers(up_to=SIZE * SIZE)  # 0, or one more than the square of a piece that must jump again
    must_jump = Numbers(up_to=1)
    quiet_moves = Numbers(up_to=PATIENCE)

    def setup(self):
        for row, column in DARK_SQUARES:
            if row < ROWS_OF_PIECES:
                self.pieces[row, column] = 1
            elif row >= SIZE - ROWS_OF_PIECES:
                self.pieces[row, column] = 0

    def moves(self):
        if self.jumper:
            row, column = divmod(self.jumper - 1, SIZE)
            yield from self.moves_from(row, column, JUMP)
        else:
            yield from self.moves_of(self.mover, JUMP if self.must_jump else STEP)

    def moves_of(self, seat, distance):
        for row, column in DARK_SQUARES:
            if self.pieces[row, column] == seat:
                yield from self.moves_from(row, column, distance)

    def moves_from(self, row, column, distance):
        seat = self.pieces[row, column]
        for down in (-1, 1):
            to_row = row + distance * down
            if not 0 <= to_row < SIZE or (down != FORWARDS[seat] and not self.kings[row, column]):
                continue
            for across in (-1, 1):
                to_column = column + distance * across
                if not 0 <= to_column < SIZE or self.pieces[to_row, to_column] != NOBODY:
                    continue
                if distance == STEP or self.pieces[row + down, column + across] == 1 - seat:
                    yield row, column, to_row, to_column

    def play(self, row, column, to_row, to_column):
        crowned = to_row == FAR_ROW[self.mover] and not self.kings[row, column]
        self.pieces[to_row, to_column] = self.mover
        self.kings[to_row, to_column] = crowned or self.kings[row, column]
        self.clear(row, column)
        self.jumper = 0
        self.quiet_moves += 1
        if abs(to_row - row) == JUMP:
            self.clear((row + to_row) // 2, (column + to_column) // 2)
            self.quiet_moves = 0
            if not crowned and any(self.moves_from(to_row, to_column, JUMP)):
                self.jumper = 1 + SIZE * to_row + to_column
                self.next = self.mover
                return
        self.must_jump = any(self.moves_of(self.next, JUMP))
        if self.quiet_moves == PATIENCE:
            self.tie()
        elif not self.must_jump and not any(self.moves_of(self.next, STEP)):
            self.win(self.mover)

    def clear(self, row, column):
        self.pieces[row, column] = NOBODY
        self.kings[row, column] = 0

    def picture(self, canvas):
        canvas.square(50 * SIZE - 50, 50 * SIZE - 50, 100 * SIZE, "wood")
        for row, column in DARK_SQUARES:
            x, y = 100 * column, 100 * row
            canvas.square(x, y, 100, "dark", move=(row, column))
            if self.pieces[row, column] != NOBODY:
                canvas.circle(x, y, 38, self.pieces[row, column])
            if self.kings[row, column]:
                canvas.text(x, y, "★", 52, "gold")
