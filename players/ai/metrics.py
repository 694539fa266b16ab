"""How good predictions were: Accuracy, F1 and Long Game, over a window of 100."""

WINDOW = 100
TACTICAL, STRATEGIC = 1, 2  # a prediction's mark has a bit for each way in which it was correct


def accuracy(t_count: float) -> float:
    return t_count / 100


def f1(t_count: float) -> float:
    return 2 * t_count / (t_count + 100)


def long_game(s_count: float) -> float:
    return 2 * s_count / (s_count + 88)


def figures(marks: bytes) -> dict[str, float | None]:
    """The three metrics of the last 100 marks; blank until there are that many."""
    if len(marks) < WINDOW:
        return {"accuracy": None, "f1": None, "long_game": None}
    t_count, s_count = counts(marks[-WINDOW:])
    return {"accuracy": accuracy(t_count), "f1": f1(t_count), "long_game": long_game(s_count)}


def counts(marks: bytes) -> tuple[int, int]:
    """How many predictions were tactically correct, and how many strategically."""
    both = marks.count(TACTICAL | STRATEGIC)
    return both + marks.count(TACTICAL), both + marks.count(STRATEGIC)
