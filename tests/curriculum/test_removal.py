import io
from datetime import timedelta

import numpy as np
import pytest
from django.db import connection
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.jobs import runner
from common.models import Job
from curriculum import deleting
from curriculum.exchange.reading import import_ai
from curriculum.exchange.writing import export
from curriculum.models import Lesson, Part
from curriculum.storage import removal, usage
from curriculum.study import coaching, entries, lessons
from curriculum.study.parts import new_part
from games.models import RuleSet, save_rule_set
from players import accounts, directory
from players.ai.algorithms import checked_settings
from players.models import Player, Weights
from tests.helpers import drain, plan, run
from tournaments.models import Favoritism, LiveMatch, Match, Seat, Set, Standing, Tournament
from tournaments.playground import seating
from tournaments.record import recording, standings
from tournaments.record.standings import Key
from tournaments.running import lifecycle

GAME = "Tic-Tac-Toe"


@pytest.fixture
def owner(cast, client):
    client.force_login(cast["owner"])
    yield cast["owner"]
    connection.check_constraints()


@pytest.fixture
def ada(owner):
    return directory.create_ai("Ada", checked_settings(), owner)


@pytest.fixture
def bob(cast):
    return directory.create_ai("Bob", checked_settings(), cast["trainer"])


def learn(ai, *tournaments, **sources):
    lessons.add(ai, tournaments, **sources)
    lessons.study(ai)
    runner.finish(directory.study_work(ai))


def coach(ai, game=GAME, matches=10):
    coaching.begin(ai, RuleSet.named(game), matches, seed=1)
    runner.finish(directory.study_work(ai))


def played_in_the_playground(game, person, opponent, adviser=None):
    live = seating.begin(game, person, [opponent], adviser, seat=0)
    occupants = [
        recording.Occupant(Key(person.pk, game.pk), adviser and adviser.pk),
        recording.Occupant(Key(opponent.pk, game.pk)),
    ]
    [match] = recording.record([recording.Finished(game, occupants, [0, 0], [0, 2], b"", 1, ending="resigned")])
    LiveMatch.objects.filter(pk=live.pk).update(match=match)
    return Match.objects.get(pk=match)


def test_a_played_tournament_goes_with_its_matches_and_ratings_stay(ada, owner, client):
    kept = run(plan(GAME, "Ada", "Random", matches=4))
    cup = run(plan(GAME, "Ada", "Random", matches=6, owner=owner))
    totals = list(Standing.objects.values()), list(Favoritism.objects.values())
    assert "6 matches" in client.get(f"/tournaments/{cup.pk}/delete/").text
    assert Match.objects.count() == 10
    assert f"Deleted {cup}" in client.post(f"/tournaments/{cup.pk}/delete/", follow=True).text
    assert (Match.objects.filter(set__tournament=kept).count(), Match.objects.count(), Seat.objects.count()) == (
        4,
        4,
        8,
    )
    assert (list(Standing.objects.values()), list(Favoritism.objects.values())) == totals
    pair = Favoritism.objects.first()
    for page in ("/players/Ada/stats/", f"/curves/?curve=Ada*{GAME}*rating", f"/head-to-head/{pair.pk}/"):
        assert client.get(page).status_code == 200


def test_a_gap_in_the_rating_history_gives_no_verdict(ada, bob):
    _, middle, _ = (run(plan(GAME, "Ada", "Random", matches=matches)) for matches in (24, 2, 30))
    removal.delete_tournament(middle)
    learn(bob, players=[ada])
    assert sum(Part.objects.values_list("match_count", flat=True)) == 54
    standing = ada.standings.get().pk
    assert standings.verdicts_on([(standing, 3)]) == {(standing, 3): 0}


@pytest.mark.parametrize("through", ["tournament", "experience", "pending experience", "curriculum"])
def test_a_tournament_is_kept_for_whoever_studied_its_matches(ada, bob, through):
    before, cup, after = (run(plan(GAME, player, "Random", matches=2)) for player in ("Random", "Ada", "Random"))
    if through == "tournament":
        learn(bob, cup)
    elif through == "experience":
        learn(bob, players=[ada])
    elif through == "pending experience":
        lessons.add(bob, players=[ada])
    else:
        learn(ada, cup)
        learn(bob, curricula=[ada])
    with pytest.raises(Refusal, match=f"{cup} cannot be deleted: .*Bob"):
        removal.delete_tournament(cup)
    assert removal.delete_tournament(before) and removal.delete_tournament(after)
    assert Match.objects.count() == 2


def test_a_lesson_holds_only_its_own_matches_and_not_all_between_them(ada, bob):
    _, between, _ = (run(plan(GAME, player, "Random", matches=2)) for player in ("Ada", "Random", "Ada"))
    learn(bob, players=[ada])
    assert removal.delete_tournament(between)


def test_a_running_tournament_must_be_aborted_first(ada):
    lifecycle.start(cup := plan(GAME, "Ada", "Random"))
    with pytest.raises(Refusal, match="must be aborted"):
        removal.delete_tournament(cup)
    lifecycle.abort(cup)
    assert removal.delete_tournament(cup)
    with pytest.raises(Refusal, match="deleted already"):
        removal.delete_tournament(cup)


def test_a_large_tournament_is_deleted_in_slices(owner, client, monkeypatch):
    monkeypatch.setattr(removal, "AT_ONCE", 4)
    cup = run(plan(GAME, "Random", "Random", matches=10, owner=owner))
    token = {"Authorization": f"Bearer {accounts.issue_token(owner)}"}
    assert client.delete(f"/api/v1/tournaments/{cup.pk}/", headers=token).status_code == 202
    assert "is being deleted" in client.get(f"/tournaments/{cup.pk}/delete/").text
    with pytest.raises(Refusal, match="being deleted"):
        deleting.check_kept(cup)
    left = []
    while runner.run_slice():
        left.append(Match.objects.count())
    assert left == [6, 2, 0] and not Tournament.find(cup.name)


@pytest.mark.parametrize("source", ["tournament", "player"])
def test_a_deletion_stops_for_a_lesson_that_came_meanwhile(bob, monkeypatch, source):
    monkeypatch.setattr(removal, "AT_ONCE", 4)
    removal.delete_tournament(cup := run(plan(GAME, "Random", "Random", matches=10)))
    lesson = Lesson.objects.create(ai=bob, source=source, tournament=cup if source == "tournament" else None, seed=1)
    last = np.zeros(1, entries.ENTRY)
    last["match"] = Match.objects.latest("pk").pk
    new_part(lesson, RuleSet.named(GAME).pk, last).save()
    drain()
    assert "Bob has" in jobs.find(deleting.work(cup)).failure
    assert Match.objects.count() == (10 if source == "tournament" else 2)


@pytest.mark.parametrize("at_once", [4, 100])
def test_an_ai_goes_with_its_coaching(ada, client, monkeypatch, at_once):
    monkeypatch.setattr(removal, "AT_ONCE", at_once)
    tournaments = Tournament.objects.count()
    coach(ada)
    coaching.begin(ada, RuleSet.named(GAME), 10)
    runner.run_slice(Job.objects.filter(kind="study"))
    assert "and 4 later generations, with 10 matches" in client.get("/players/Ada/delete/").text
    assert removal.delete_ai(ada) == (at_once == 100)
    drain()
    assert not Player.find("Ada") and Tournament.objects.count() == tournaments
    assert not any(model.objects.exists() for model in (Match, Seat, Weights, Part, Standing, Job))


def test_an_ai_is_kept_for_what_depends_on_it(ada, bob, owner, client):
    coach(ada)
    ada.refresh_from_db()
    fork = lessons.fork(ada, "Kid")
    cup = run(plan(GAME, "Ada", "Random", matches=2, name="Cup", owner=owner))
    [lesson] = lessons.add(bob, curricula=[ada])
    live = seating.begin(RuleSet.named(GAME), owner.player, [Player.named("Random")], ada, seat=0)
    with pytest.raises(Refusal, match=r"Cup is a tournament.*Bob has Ada in.*Kid has a tournament.*playground"):
        removal.delete_ai(ada)
    page = client.get("/players/Ada/delete/").text
    assert cup.get_absolute_url() in page and "Delete for good" not in page and str(live.pk) not in page
    lessons.remove(lesson)
    LiveMatch.objects.update(last_moved=timezone.now() - timedelta(hours=2))
    assert removal.delete_ai(fork) and removal.delete_tournament(cup) and removal.delete_ai(ada)


@pytest.mark.parametrize("through", ["tournament", "experience"])
def test_an_ai_and_a_tournament_that_it_played_and_studied_go_together(ada, owner, through):
    cup = run(plan(GAME, "Ada", "Random", matches=2, owner=owner))
    learn(ada, cup) if through == "tournament" else learn(ada, players=[ada])
    assert removal.delete_ai(ada) and not Tournament.find(cup.name)
    assert Player.named("Random").standings.get().played == 2


def test_an_ai_never_takes_anothers_tournament_with_it(ada, cast):
    learn(ada, run(plan(GAME, "Ada", "Random", matches=2, name="Theirs", owner=cast["trainer"])))
    with pytest.raises(Refusal, match="Theirs is a tournament"):
        removal.delete_ai(ada)


def test_people_keep_their_matches_with_a_deleted_ai(ada, cast, client):
    game, person = RuleSet.named(GAME), cast["creator"].player
    against = played_in_the_playground(game, person, ada)
    advised = played_in_the_playground(game, person, Player.named("Random"), ada)
    removal.delete_ai(ada)
    assert Seat.objects.filter(standing__player=person).count() == 2
    assert [client.get(each.get_absolute_url()).status_code for each in (against, advised)] == [200, 200]


def test_imported_matches_go_with_the_last_ai_that_studied_them(ada, owner):
    learn(ada, run(plan(GAME, "Random", "Random", matches=5)))
    first, _ = (import_ai(name, io.BytesIO(export(ada)), owner) for name in ("First", "Second"))
    fork = lessons.fork(first, "Fork")
    removal.delete_ai(first)
    assert Match.objects.count() == 15
    learn(fork)
    removal.delete_ai(fork)
    assert Match.objects.count() == 10 and export(Player.named("Second"))


def test_a_game_goes_with_what_only_it_holds(ada, owner, client):
    game = save_rule_set("Mine", "line", {"sides": [4, 3]}, owner)
    played_in_the_playground(game, owner.player, Player.named("Random"))
    coach(ada, "Mine", 2)
    cup = run(plan("Mine", "Random", "Random", matches=2, name="Cup"))
    with pytest.raises(Refusal, match=r"Ada has studied it.*Cup is a tournament"):
        removal.delete_game(game)
    assert removal.delete_ai(ada) and removal.delete_tournament(cup)
    assert "1 match from the playground" in client.get("/games/Mine/delete/").text
    token = {"Authorization": f"Bearer {accounts.issue_token(owner)}"}
    assert client.delete("/api/v1/games/Mine/", headers=token).status_code == 204
    assert not RuleSet.find("Mine") and not Match.objects.exists() and not Standing.objects.exists()


def test_stock_games_and_those_that_others_have_played_are_kept(cast, owner):
    with pytest.raises(Refusal, match="stock game"):
        removal.delete_game(RuleSet.named("Achi"))
    game = save_rule_set("Mine", "line", {"sides": [4, 3]}, owner)
    played_in_the_playground(game, cast["creator"].player, Player.named("Random"))
    with pytest.raises(Refusal, match="Creator has matches of it"):
        removal.delete_game(game)


def test_deleting_knows_of_every_row_that_could_keep_something():
    keeping = {
        f"{field.related_model.__name__}.{field.field.name}"
        for model in (Player, RuleSet, Tournament, Set, Match, Standing)
        for field in model._meta.get_fields(include_hidden=True)
        if field.auto_created and not field.concrete and (model is Match or field.on_delete.__name__ == "PROTECT")
    }
    games = "Coaching Comparison Contest Exam Part Strength Proof Weights Set Standing Match LiveMatch"
    others = """Account.player Entrant.player
    Entry.player Lesson.player Lesson.tournament LiveMatch.match LiveSeat.adviser
    LiveSeat.player Match.set Seat.adviser Seat.match Seat.standing Standing.player Strength.opponent"""
    assert keeping == {*(f"{model}.game" for model in games.split()), *others.split()}


def test_the_largest_come_first_and_each_list_adds_up(ada, owner, cast, client):
    coach(ada)
    big = run(plan("3on5sq", "Random", "Random", matches=300, owner=cast["trainer"]))
    found = usage.usage()
    assert found.tournaments[0].holder == big and [share.holder for share in found.ais] == [ada]
    assert dict(found.owners) == {owner.player: found.ais[0].bytes, cast["trainer"].player: found.tournaments[0].bytes}
    assert sum(share.bytes for share in found.games) == sum(found.kinds.values())
    client.force_login(cast["admin"])
    assert "tournaments_seat" not in client.get("/storage/").text  # measuring it reads the whole database
    assert "tournaments_seat" in client.get("/storage/?tables").text
