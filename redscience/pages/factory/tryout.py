"""Trying a game that has not been saved, as the first player against a quick search. Nothing is stored."""

from dataclasses import dataclass
from typing import Any

from common.seeds import chosen_seed
from games.interface import Game
from games.position import Position
from players.policies import catalogue
from players.policies.bots import TreeSearchPolicy
from players.policies.interface import Viewpoint
from players.policies.searches import mcts, rave
from tournaments.playground.match import whole_move

QUICK_SIMULATIONS = 100  # of plain MCTS, at a game that is tiny or slow
WORK = catalogue.SEARCH_WORK // 3  # a request may hold six replies: two pieces from each of three opponents


@dataclass(frozen=True)
class Tryout:
    position: Position
    made: list[int]
    replies: list[int]  # since the person's move
    pick: str  # half a move

    @property
    def moves(self) -> str:
        return " ".join(map(self.position.game.move_text, self.made))

    @property
    def forced(self) -> str | None:
        return self.position.moves[0] if len(self.position.legal) == 1 else None

    def board(self, look: str) -> Any:
        position = self.position
        return position.game.board(position.state, None, dict.fromkeys(position.legal.tolist()), look or self.pick)


def _opponent(game: Game) -> TreeSearchPolicy:
    if catalogue.search_for(game.rules) == catalogue.RAVE:
        return TreeSearchPolicy(rave.search_for, catalogue.YARDSTICK_SIMULATIONS, WORK)
    return TreeSearchPolicy(mcts.search_for, QUICK_SIMULATIONS, WORK)


def play(game: Game, earlier: list[str], pick: str) -> Tryout:
    """Replay the earlier moves as far as they are legal; then make the picked one, if it is whole, and the replies."""
    position, made = Position.start(game), []
    for text in earlier[: game.max_moves]:
        if (move := whole_move(position, text)) is None:
            break
        position = position.after([move])
        made.append(move)
    if (move := whole_move(position, pick)) is not None:
        position, made, pick = position.after([move]), [*made, move], ""
    policy, replies = _opponent(game), []
    while position.mover:  # one round at most: the person makes even a forced move themselves
        replies.append(Viewpoint(position, policy, 0, 0).decision(chosen_seed()).move)
        position = position.after(replies[-1:])
    return Tryout(position, made + replies, replies, pick)
