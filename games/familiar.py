"""The stock games that people already know, and what they call them."""

from common.names import name_key

# By stock name, the best known first. Pages show the first of a game's names, and any of them finds it.
NAMES: dict[str, tuple[str, ...]] = {
    "Tic-Tac-Toe": ("Tic-Tac-Toe", "Noughts and Crosses"),
    "Connect4": ("Connect Four", "Connect 4", "Four in a Row"),
    "Reversi": ("Reversi", "Othello"),
    "5on15sq": ("Gomoku", "Five in a Row"),
    "Hex11": ("Hex",),
    "Checkers": ("Checkers", "Draughts"),
    "Kalah": ("Kalah", "Mancala"),
    "Dots-and-Boxes": ("Dots and Boxes",),
    "Ultimate-TTT": ("Ultimate Tic-Tac-Toe",),
    "Azul": ("Azul",),
    "FowlPlay": ("Fowl Play",),
    "Pig": ("Pig",),
    "Hex7": ("Small Hex",),
    "Breakthrough": ("Breakthrough",),
    "Connect6-19x19": ("Connect6",),
    "Qubic-4": ("3D Tic-Tac-Toe", "Qubic"),
    "Tapatan": ("Three Men’s Morris", "Three Men's Morris"),
    "Achi": ("Achi",),
    "9-Holes": ("Nine Holes",),
    "Clobber": ("Clobber",),
    "Treblecross15": ("Treblecross",),
}


def stock_name(name: str) -> str | None:
    """The stock game that people know by this name."""
    key = name_key(name)
    return next((stock for stock, names in NAMES.items() if key in map(name_key, names)), None)
