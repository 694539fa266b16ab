"""The benchmarks of `redscience bench`. Each module has a docstring, and a `measure` that yields figures."""

# Those that run unless one is named, and the slow ones that run only by name.
USUAL = (
    "playouts",
    "bitboards",
    "mcts",
    "grid",
    "azul",
    "tournaments",
    "lesson",
    "workers",
    "scaling",
    "moves",
    "startup",
    "fowl-play",
    "positions",
    "agents",
    "records",
)
SLOW = ("first-lesson", "coaching", "grid-coaching", "reports", "yardstick", "rave", "compare", "contest")
SITE = ("pages", "playground", "load")  # these run by name, or with --site
