"""Import matches that were recorded elsewhere, as a tournament with a set for each game and no entrants.

The request only splits the file into stored pieces. The tournament's job then checks and records one piece a slice.
"""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, NamedTuple

import numpy as np
from django.db import transaction
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.files import decode
from common.names import MAX_NAME, checked_title
from common.wording import counted
from games.finder import GameFinder
from games.models import RuleSet, save_rule_set, with_rules
from games.records import formats
from games.records.replay import Replayed, replayed
from players.ai.labels import NO_LABEL
from players.models import Account
from players.policies.moves import MOVE
from tournaments.models import ImportPiece, LeftOut, MadeGame, Set, Tournament
from tournaments.record import recording
from tournaments.record.standings import Key
from tournaments.running import lifecycle
from tournaments.series.scorecard import scored

MAX_BYTES, MAX_MATCHES = 8 << 20, 200_000
MAX_BRACKETS = 250_000  # SGF's games and variations, each of which is a step of Python's to split at
MAX_MADE_GAMES = 20
PIECE_CHARACTERS, PIECE_MATCHES = 100_000, 1_000
SLICE_SECONDS = 1.0

Numbered = tuple[int, str]  # a record's line, and its text


class Checked(NamedTuple):
    """A piece's finished matches of one game."""

    game: RuleSet  # not yet saved, if the site lacks it
    matches: list[Replayed]


def start(
    name: str, file: IO[bytes], game: RuleSet | None, owner: Account | None, make_games: bool = True
) -> Tournament:
    """Store a file for the workers to import. `game` is for the matches whose game the file does not name.

    With `make_games`, a game that the site lacks is made, as the owner's, once a match of it is found to be sound.
    """
    pieces = [*_pieces(_records(file))]
    _check_readable(pieces[0])
    chosen = game.pk if game else None
    with transaction.atomic():
        tournament = Tournament.objects.create(
            name=checked_title(name), owner=owner, type=Tournament.Type.IMPORTED, state=Tournament.State.RUNNING
        )
        ImportPiece.objects.bulk_create(
            ImportPiece(tournament=tournament, game=chosen, make_games=make_games, count=len(each), records=each)
            for each in pieces
        )
        jobs.request(tournament.work)
    return tournament


def step(lease: jobs.Lease, tournament: Tournament) -> None:
    """Import the next piece, or as much of it as there is time for."""
    if (piece := tournament.pieces.first()) is None:
        with lease.commit() as then:
            lifecycle.close(tournament, Tournament.State.FINISHED)
            then.done = True
        return
    chosen = RuleSet.objects.filter(pk=piece.game).first() if piece.game else None
    if piece.game and not chosen:
        raise Refusal("The game that was named for its matches has been deleted.")
    began = timezone.now()
    room = MAX_MADE_GAMES - tournament.made_games.count()
    found, left_out = _check(piece.records, GameFinder(chosen, drafts=piece.make_games), room)
    rest = piece.records[sum(len(each.matches) for each in found) + len(left_out) :]
    row = tournament.pieces.filter(pk=piece.pk)
    with lease.commit():
        for game, matches in found:
            _record(tournament, game if game.pk else _make(tournament, game), matches)
        LeftOut.objects.bulk_create(LeftOut(tournament=tournament, line=line, reason=why) for line, why in left_out)
        if rest:
            row.update(records=rest, count=len(rest))
        else:
            row.delete()
        Tournament.objects.filter(pk=tournament.pk).update(
            started=tournament.started or began, last_recorded=timezone.now()
        )


def _records(file: IO[bytes]) -> list[Numbered]:
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES >> 20} MB. Split it.")
    if (text := decode(data)).count("(") > MAX_BRACKETS:
        raise Refusal(f"The file has more than {MAX_BRACKETS:,} games and variations. Split it.")
    if len(records := [*islice(formats.split(text), MAX_MATCHES + 1)]) > MAX_MATCHES:
        raise Refusal(f"The file has more than {MAX_MATCHES:,} matches. Split it.")
    return records


def _pieces(records: Sequence[Numbered]) -> Iterator[Sequence[Numbered]]:
    first = 0
    size = 0
    for end, (_, text) in enumerate(records, 1):
        size += len(text)
        if size >= PIECE_CHARACTERS or end - first == PIECE_MATCHES or end == len(records):
            yield records[first:end]
            first = end
            size = 0


def _check_readable(records: Sequence[Numbered]) -> None:
    """Refuse at once a file that begins with nothing that looks like a match."""
    causes = []
    for line, text in records:
        try:
            formats.read(text)
            return
        except Refusal as refusal:
            causes.append(f"Line {line}: {refusal}")
    raise Refusal(f"No match can be read. {causes[0]}")


def _check(records: Sequence[Numbered], finder: GameFinder, room: int) -> tuple[list[Checked], list[Numbered]]:
    """Replay records until the time is up. Returns the finished matches by game, and each other's line and fault.

    `room` is how many of the games may be new.
    """
    found: dict[str, Checked] = {}
    left_out = []
    deadline = time.monotonic() + SLICE_SECONDS
    for line, text in records:
        try:
            game = finder.find((record := formats.read(text)).game)
            is_new = not game.pk and game.digest not in found
            if is_new and room <= 0:
                raise Refusal(f"Its game, {game}, is not here, and one import makes at most {MAX_MADE_GAMES} games.")
            if (match := replayed(game.engine, record)).outcomes is None:
                raise Refusal(f"The match is unfinished after {counted(len(match.moves), 'move')}.")
            found.setdefault(game.digest, Checked(game, [])).matches.append(match)
            if is_new:
                room -= 1
        except Refusal as refusal:
            left_out.append((line, str(refusal)))
        if time.monotonic() > deadline:
            break
    return [*found.values()], left_out


def _make(tournament: Tournament, draft: RuleSet) -> RuleSet:
    if twin := with_rules(draft.family, draft.rules):  # someone made it while this piece was being checked
        return twin
    name = RuleSet.free_name(draft.name, "-", MAX_NAME)
    game = save_rule_set(name, draft.family, draft.record, tournament.owner)
    MadeGame.objects.create(tournament=tournament, name=game.name)
    return game


def _record(tournament: Tournament, game: RuleSet, matches: Sequence[Replayed]) -> None:
    """Add matches to the game's set. Every seat is a guest's, and its totals stand where an entrant's would."""
    seats = range(game.rules.players)
    empty = {"planned": 0, "outcomes": [[[0, 0, 0] for _ in seats] for _ in seats]}
    row = Set.objects.get_or_create(tournament=tournament, game=game, defaults=empty)[0]
    guests = [recording.Occupant(Key(None, game.pk))] * len(seats)
    finished = []
    for number, (moves, _, outcomes, ending) in enumerate(matches, row.recorded):
        assert outcomes is not None, "only finished matches are kept"
        packed = np.array([(move, seat, NO_LABEL, 0, 0) for move, seat in moves], MOVE).tobytes()
        finished.append(recording.Finished(game, guests, [0] * len(seats), outcomes, packed, 0, row.pk, number, ending))
        row.moves += sum(seat >= 0 for _, seat in moves)
        for seat in seats:
            row.outcomes[seat][seat][scored(outcomes)[seat]] += 1
    recording.record(finished)
    row.planned = row.recorded = row.recorded + len(matches)
    row.save()
