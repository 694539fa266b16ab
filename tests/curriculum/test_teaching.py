"""Continuous learning."""

import io
import random

import pytest
from django.db.models import F

from common import jobs
from common.jobs import runner
from curriculum.exchange.reading import import_ai
from curriculum.exchange.writing import export
from curriculum.models import Part
from curriculum.study import entries, lessons, teaching
from curriculum.study.overview import Overview
from games.models import RuleSet
from players.ai import labels
from players.ai.algorithms import ALGORITHMS
from players.models import LEARN_FROM_PLAY, Player
from players.policies.interface import Viewpoint
from tests.helpers import plan, run
from tournaments.models import Seat
from tournaments.playground import seating
from tournaments.playground.match import PlaygroundMatch
from tournaments.playground.visitors import Visitor


def raised(command, *settings, game="Connect4", owner=None):
    command("ai", "create", "Ada", *settings)
    command("ai", "study", "Ada", "--tournament", run(plan(game, "Random", "Random", matches=3), seed=1).name)
    Player.objects.filter(name="Ada").update(owner=owner)
    return Player.named("Ada")


def meet(person, choose, game="Connect4"):
    """One match in the playground. Ada resigns if `choose` gives None."""
    table = PlaygroundMatch.read(seating.begin(RuleSet.named(game), person, [Player.named("Ada")], seat=0).pk)
    while table.in_play:
        if (move := choose(table.position)) is None:
            table.resign(table.seats[1], table.live.step)
        else:
            table.move(table.seats[0], table.live.step, move)
        table = PlaygroundMatch.read(table.live.pk)
    return table


def learn():
    runner.finish(jobs.Work(LEARN_FROM_PLAY, Player.named("Ada").pk))


def scores(command, name, *moves):
    return command("analyze", "Connect4", name, *moves, "--json")["moves"]


def beats_it(table):
    return table.recorded()[0].outcome_name == "win"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_it_soon_stops_losing_to_the_same_line(command, cast, algorithm):
    raised(command, "--algorithm", algorithm, owner=cast["owner"])
    person, game = cast["owner"].player, RuleSet.named("Connect4")
    strong = Player.named("MCTS-1000").kind.current_policy(game)

    def winning_line(seed):
        table = meet(person, lambda at: at.game.move_text(Viewpoint(at, strong, 0, 0).decision(seed).move))
        return table.position.history[::2] if beats_it(table) else ()

    def works(line):
        def repeat(position):
            wanted = line[len(position.history) // 2 :][:1]
            return wanted[0] if wanted and wanted[0] in position.moves else position.moves[-1]

        table = meet(person, repeat)
        return beats_it(table) and table.position.history[::2] == line

    line = next(line for line in map(winning_line, range(30)) if line and works(line) and works(line))
    command("ai", "set", "Ada", "--continuous", "losses")
    assert any(works(line) for _ in range(20))  # under some impulses it plays otherwise
    losses = []
    for _ in range(4):
        learn()
        losses.append(works(line))
    assert losses[1:] == [False] * 3


def test_its_lessons_give_its_scores_and_a_fork_from_before_gives_the_old(command, cast, client):
    ada, draw = raised(command, "--continuous", "on", "--teachers", "anyone"), random.Random(0)
    old = scores(command, "Ada", "4")
    for person in (cast["creator"].player, "a guest's secret", cast["creator"].player):
        table = meet(person, lambda position: draw.choice(position.moves))
        assert "Ada is learning from this match" in client.get(table.live.get_absolute_url()).text
        learn()
        assert "Its score for playing" in client.get(f"/matches/{table.live.match_id}/learned/").text
    assert Player.named("Ada").pending == 0
    day = ada.lessons.get(source="taught")
    assert (day.parts.count(), day.teachers) == (3, ["Creator", "a guest"])
    assert dict(Overview(ada).pie(None, False))["Continuous Learning"] == sum(part.moves for part in day.parts.all())
    assert "Taught by Creator, a guest." in client.get("/players/Ada/curriculum/").text
    command("ai", "fork", "Ada", "Before", "--at", 1)
    lessons.fork(ada, "Again")
    Player.objects.filter(name="Again").update(forked_from=None)  # so it must study
    command("ai", "study", "Again")
    import_ai("Copy", io.BytesIO(export(ada)), cast["owner"])
    assert scores(command, "Before", "4") == old != scores(command, "Ada", "4")
    assert scores(command, "Again", "4") == scores(command, "Copy", "4") == scores(command, "Ada", "4")


@pytest.mark.parametrize(("teachers", "taught"), [("owner", 1), ("signed-in", 2), ("anyone", 3)])
def test_the_owner_says_who_may_teach(command, cast, teachers, taught):
    ada = raised(command, "--continuous", "losses", "--teachers", teachers, owner=cast["owner"])
    for person in (cast["owner"].player, cast["creator"].player, "a guest's secret"):
        meet(person, lambda position: None if position.history else "4")
    assert ada.experiences.count() == taught


def test_a_rematch_meets_what_it_has_just_learned(command, cast):
    ada = raised(command, "--continuous", "on", owner=cast["owner"])
    table = meet(cast["owner"].player, lambda position: position.moves[0])
    pinned = seating.rematch(table.live.pk, Visitor(cast["owner"])).seats.get(player=ada).weights
    assert pinned.moves_studied == sum(Part.objects.filter(lesson__ai=ada).values_list("moves", flat=True))
    assert ada.lessons.count() == 2


def test_two_teachers_at_once_are_each_learned_once(command, cast, monkeypatch):
    ada = raised(command, "--continuous", "on", "--teachers", "signed-in")
    first, later, learned = meet(cast["owner"].player, lambda position: position.moves[0]), [], teaching.LearnedPart

    def while_it_learns(*arguments):
        if not later:  # another match ends, and another worker takes over the job and learns both
            later.append(meet(cast["creator"].player, lambda position: position.moves[-1]))
            stale = learned(*arguments)
            jobs.Job.objects.update(leased_until=None)
            learn()
            return stale
        return learned(*arguments)

    monkeypatch.setattr(teaching, "LearnedPart", while_it_learns)
    learn()
    parts = Part.objects.filter(lesson__ai=ada, lesson__source="taught")
    assert [part.lowest_match for part in parts] == [first.live.match_id, later[0].live.match_id]
    assert ada.weights.get(state="current").moves_studied == command("player", "Ada", "--json")["moves_studied"]


def test_it_keeps_its_weights_through_a_tournament_and_then_studies_its_losses(command):
    ada = raised(command, "--continuous", "losses", game="Tic-Tac-Toe")
    found = command("match", "Tic-Tac-Toe", "Ada", "MCTS-100", "-n", 20, "--seed", 1, "--json")["sets"][0]["players"][0]
    assert 0 < ada.lessons.get(source="taught").parts.get().match_count == found["losses"] < 20
    assert ada.standings.get().tallies.filter(in_play=True).count() == 1


def test_a_match_is_studied_again_when_its_verdict_changes_its_label(command):
    ada = raised(command, "--continuous", "losses", game="Tic-Tac-Toe")
    command("match", "Tic-Tac-Toe", "Ada", "Perfect", "-n", 10, "--seed", 1)
    waiting = ada.experiences.count()
    command("ai", "set", "Ada", "--continuous", "off")
    command("match", "Tic-Tac-Toe", "Ada", "Random", "-n", 40, "--seed", 1)
    Seat.objects.filter(standing__player=ada, number__gt=20).update(mu=F("mu") + 50)  # so those losses paid
    jobs.request(jobs.Work(LEARN_FROM_PLAY, ada.pk))
    learn()
    again = entries.unpack(ada.lessons.get(source="taught").parts.last().matches)
    assert 0 < len(again) <= waiting and not ada.experiences.exists()
    assert all(sorted(each) == [labels.NO_LABEL] * 3 + [labels.STRATEGIC_LOSE] for each in again["labels"].tolist())


def test_it_waits_while_other_lessons_are_pending(command, cast):
    ada = raised(command, "--continuous", "on", owner=cast["owner"])
    meet(cast["owner"].player, lambda position: position.moves[0])
    lessons.add(ada, [run(plan("Connect4", "Random", "Random"))])
    learn()
    assert ada.experiences.get().state == "new"
    command("ai", "study", "Ada")
    learn()
    assert [lesson.source for lesson in ada.lessons.all()] == ["tournament", "tournament", "taught"]
