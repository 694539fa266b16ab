"""Playing on from a position of a reviewed match, with another move. The new match is unrated, and has no clock."""

from collections.abc import Sequence

from common.errors import Refusal
from games.models import RuleSet
from games.position import Position
from players import directory
from players.models import Player
from tournaments.models import LiveMatch
from tournaments.playground import levels, seating
from tournaments.playground.levels import Level
from tournaments.playground.match import PlaygroundMatch
from tournaments.playground.seating import Participant
from tournaments.review.reviewing import Played


def begin(
    played: Played, at: int | None, text: str, person: Participant, players: Sequence[Player | None]
) -> LiveMatch:
    """The person makes this move after the first `at`. `players` are those who had the seats."""
    game, earlier = played.game, played.moves[:at]
    position = Position.start(game.engine).after(earlier)
    if at is None or position.mover is None or len(position.legal) == 1:
        raise Refusal("No player has a choice at that point of the match.")
    position.read(text)  # a refusal must come before there is a match
    opponents = [_opponent(player, game) for seat, player in enumerate(players) if seat != position.mover]
    match = PlaygroundMatch.read(seating.begin_after(game, earlier, person, opponents).pk)
    match.move(match.seats[position.mover], match.live.step, text)
    return match.live


def _opponent(player: Player | None, game: RuleSet) -> Player:
    """The same bot if it can play now, and else a hard one."""
    try:
        if player:
            directory.check_ready_for(player, game)
            return player
    except Refusal:
        pass
    return levels.bot_at(Level.HARD, game)
