"""Importing an AI: all of it, or nothing."""

from typing import IO

import numpy as np
from django.db import transaction

from common.names import MAX_NAME
from curriculum.exchange.archive import Archive
from curriculum.exchange.checking import Contents, Curves, moment
from curriculum.exchange.manifest import StudiedGame
from curriculum.exchange.weights import Arrays
from curriculum.models import Strength
from curriculum.study import lessons
from curriculum.study.parts import new_part
from games.models import RuleSet, save_rule_set, with_rules
from players import directory, weights
from players.models import Account, Player, Weights
from tournaments.models import Standing, Tally
from tournaments.record import recording
from tournaments.record.standings import Key


def import_ai(name: str, file: IO[bytes], owner: Account) -> Player:
    directory.check_name_is_free(name)  # before the slow part
    contents = Contents(Archive(file))
    manifest = contents.manifest
    with transaction.atomic():
        ai = directory.create_ai(name, manifest.settings, owner, continuous=contents.continuous)
        ai.avatar = contents.avatar
        ai.imported_from = manifest.name
        ai.save()
        games = [_rule_set(game, owner) for game in manifest.games]
        ids = np.array(_store_matches(contents, games), np.int64)
        for lesson, parts in contents.lessons:
            lesson.ai = ai
            lesson.pending = not manifest.current
            lesson.relearned = not manifest.current
            lesson.save()
            for place, taken in parts:
                taken["match"] = ids[taken["match"]]
                part = new_part(lesson, games[place].pk, taken)
                part.done = manifest.current
                part.save()
        for place, (game, curves) in enumerate(zip(games, contents.curves, strict=True)):
            newest = moment(int(contents.matches["played"][contents.matches["game"] == place].max()))
            standing = Standing.objects.create(player=ai, game=game, last_match=newest, marks=curves.marks)
            if manifest.current:
                _store_learning(standing, contents.weights[place], curves)
        lessons.count_pending(ai)
        if ai.pending:
            lessons.study(ai)
    return ai


def _rule_set(game: StudiedGame, owner: Account) -> RuleSet:
    """This site's game with those rules, whatever its name; or else a new one."""
    rules = game.engine.rules
    found = with_rules(game.family, rules)
    return found or save_rule_set(RuleSet.free_name(game.name, "-", MAX_NAME), game.family, rules.record(), owner)


def _store_matches(contents: Contents, games: list[RuleSet]) -> list[int]:
    """Record the matches that the AI studied. Nobody here played them, so every seat is a guest's."""
    finished = []
    for (place, seed, played, ending, _, contexts, outcomes), moves in zip(
        contents.matches.tolist(), contents.moves, strict=True
    ):
        game = games[place]
        guests = [recording.Occupant(Key(None, game.pk))] * game.rules.players
        by_seat = (each[: len(guests)].tolist() for each in (contexts, outcomes))
        match = recording.Finished(game, guests, next(by_seat), next(by_seat), moves.tobytes(), seed)
        finished.append(match._replace(ending=ending.decode(), played=moment(played)))
    return recording.record(finished) if finished else []


def _store_learning(standing: Standing, arrays: Arrays, curves: Curves) -> None:
    ai, game = standing.player, standing.game
    version = weights.draft(ai, game, arrays)
    version.state = Weights.State.CURRENT
    version.save()
    Tally.objects.bulk_create(
        Tally(standing=standing, in_play=False, moves_studied=x, predictions=made, tactical=t, strategic=s)
        for x, made, t, s in curves.tallies
    )
    bots = {bot.name: bot for bot in Player.objects.filter(type=Player.Type.BOT)}
    shared = {"ai": ai, "game": game, "taken": ai.created, "measured": True}
    Strength.objects.bulk_create(
        Strength(**shared, moves_studied=x, opponent=bots[name], matches=n, points=points, distinct=distinct)
        for (x, name, n, points), distinct in zip(curves.strengths, curves.distinct, strict=True)
        if name in bots
    )
