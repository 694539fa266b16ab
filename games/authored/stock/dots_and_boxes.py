"""Draw lines between dots, and close the most boxes.

Take turns to join two neighbouring dots. If your line is the fourth side of a box, the box is yours, and you move
again. When all the lines are drawn, whoever has more boxes wins.
"""

from games import NOBODY, GameRules, Numbers, Owners

ROWS, COLUMNS = 3, 3


class DotsAndBoxes(GameRules):
    players = 2
    across = Numbers(ROWS + 1, COLUMNS, up_to=1)
    down = Numbers(ROWS, COLUMNS + 1, up_to=1)
    sides = Numbers(ROWS, COLUMNS, up_to=4)  # how many of each box's are drawn
    owner = Owners(ROWS, COLUMNS)
    boxes = Numbers(up_to=ROWS * COLUMNS, each_seat=True)

    def moves(self):
        for row in range(ROWS + 1):
            for column in range(COLUMNS):
                if not self.across[row, column]:
                    yield "across", row, column
        for row in range(ROWS):
            for column in range(COLUMNS + 1):
                if not self.down[row, column]:
                    yield "down", row, column

    def play(self, way, row, column):
        if way == "across":
            self.across[row, column] = 1
            self.add_side(row - 1, column)
        else:
            self.down[row, column] = 1
            self.add_side(row, column - 1)
        self.add_side(row, column)
        if sum(self.boxes) == ROWS * COLUMNS:
            self.score(self.boxes)

    def add_side(self, row, column):
        if 0 <= row < ROWS and 0 <= column < COLUMNS:
            self.sides[row, column] += 1
            if self.sides[row, column] == 4:
                self.owner[row, column] = self.mover
                self.boxes[self.mover] += 1
                self.next = self.mover

    def picture(self, canvas):
        for row in range(ROWS + 1):
            for column in range(COLUMNS + 1):
                x, y = 100 * column, 100 * row
                if row < ROWS and column < COLUMNS and self.owner[row, column] != NOBODY:
                    canvas.square(x + 50, y + 50, 72, self.owner[row, column])
                if column < COLUMNS:
                    colour = "ink" if self.across[row, column] else "faint"
                    canvas.line(x, y, x + 100, y, 8, colour, move=("across", row, column))
                if row < ROWS:
                    colour = "ink" if self.down[row, column] else "faint"
                    canvas.line(x, y, x, y + 100, 8, colour, move=("down", row, column))
                canvas.circle(x, y, 9, "ink")
