"""The stock line games. Each record lists only how it differs from Tic-Tac-Toe."""

from typing import Any

STOCK: dict[str, dict[str, Any]] = {
    "Tic-Tac-Toe": {},
    "3on5sq": {"sides": [5, 5]},
    "3on15line": {"sides": [15, 1]},
    "Treblecross15": {"sides": [15, 1], "colours": "shared"},
    "3P-Misere-Notakto": {"players": 3, "colours": "shared"},
    "3P-Notakto": {"players": 3, "colours": "shared", "line_outcome": "loses"},
    "4on7sq": {"sides": [7, 7], "line": 4, "draw_offers": True},
    "5on15sq": {"sides": [15, 15], "line": 5, "clock": 300},
    "Connect6-19x19": {"sides": [19, 19], "line": 6, "pieces_a_turn": 2, "placed": {"10,10": "white"}, "clock": 300},
    "Tapatan": {"reserve": [3, 3], "movement": "adjacent"},
    "Achi": {"reserve": [4, 4], "movement": "adjacent"},
    "9-Holes": {"reserve": [3, 3], "movement": "linear-or-knight", "diagonals": False},
    "Qubic-4": {"sides": [4, 4, 4], "line": 4, "clock": 300},
    "Connect4": {"board": "stacks", "sides": [7, 1, 6], "line": 4},
    "3P-MostWins-3x4": {
        "sides": [3, 4],
        "players": 3,
        "reserve": [4, 4, 4],
        "line": None,
        "stalemate": "longest-row-wins",
    },
    "3P-LeastLoses-3x4": {
        "sides": [3, 4],
        "players": 3,
        "reserve": [4, 4, 4],
        "line": None,
        "stalemate": "shortest-row-loses",
    },
    "Wild-TTT-6sq3143": {"sides": [6, 6], "locked": ["3,1", "4,3"], "colours": "chosen", "reserve": [18, 18]},
}
