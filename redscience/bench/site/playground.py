"""Milliseconds for a person's move: the request, an AI's reply, and the page with its scores and sensitivity"""

import statistics
import time
from collections.abc import Iterator

from django.test import Client

from games.models import RuleSet
from players import accounts
from players.models import Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure
from tournaments.playground import seating
from tournaments.playground.match import PlaygroundMatch

SMALL, LARGE = "Tic-Tac-Toe", "Connect6-19x19"
MOVES = 100


def measure() -> Iterator[Figure]:
    account = accounts.enrol("person@example.org", "Person")[0]
    client = Client(SERVER_NAME="localhost")
    client.force_login(account)
    games = [_moves(client, account.player, RuleSet.named(name), fixtures.raised_ai(name)) for name in (SMALL, LARGE)]
    in_turn = [[next(game) for game in games] for _ in range(MOVES)]
    small, large = (1000 * statistics.median(seconds) for seconds in zip(*in_turn, strict=True))
    yield Figure(LARGE, large, "ms", SMALL, small, target=5, at_most=True)


def _moves(client: Client, person: Player, game: RuleSet, ai: Player) -> Iterator[float]:
    """The time of each move that the AI answers, as the person follows its advice in match after match."""
    ai.refresh_from_db()
    while True:
        match = PlaygroundMatch.read(seating.begin(game, person, [ai], ai).pk)
        while seat := match.chooser:
            move = {"move": game.engine.move_text(match.advice_for(seat).proposal.move), "step": match.live.step}
            headers = {"HX-Request": "true", "Moves-Seen": str(len(match.moves))}
            started = time.perf_counter()
            page = client.post(f"{match.live.get_absolute_url()}move/", move, headers=headers)
            seconds = time.perf_counter() - started
            match = PlaygroundMatch.read(match.live.pk)
            if match.chooser and match.moves["seat"][-1] != seat.seat:
                assert b'class="score"' in page.content and b'id="sensitivity"' in page.content
                yield seconds
