import json
import sys
from contextlib import closing

import pytest
from django.test import Client

from common import jobs
from common.errors import Refusal
from common.models import Job
from curriculum.evaluation import comparisons, exams, pairs
from games.models import RuleSet
from players.agents import bundles, versions
from players.models import Player
from players.policies.forfeits import Forfeit
from players.policies.moves import unpack
from players.remote import timing
from players.remote.client.matches import Matches
from players.remote.client.processes import program_at
from players.remote.models import RemoteTurn
from tests.helpers import drain, plan, record_of, run
from tests.remote_players.owner import REMEMBERING, Owner, api_client, pass_time
from tournaments.models import Match
from tournaments.playground import seating
from tournaments.playground.match import PlaygroundMatch
from tournaments.record.results import results
from tournaments.running import lifecycle, planning

KAGGLE = """
turns = 0
def agent(observation, configuration):
    global turns
    turns += 1
    free = [column for column in range(configuration.columns) if not observation.board[column]]
    return free[turns * turns % len(free)]
"""
PROGRAM = f"""#!{sys.executable} -S
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "start":
        total, reply = request["seed"], {{"ready": True}}
    else:
        total += len(request["played"]) + len(request["history"]) + len(json.dumps(request["view"]))
        reply = {{"move": request["moves"][total % len(request["moves"])]}}
    print(json.dumps(reply), flush=True)
"""


def started(*players, game="Tic-Tac-Toe", matches=4, seed=1, **more):
    lifecycle.start(tournament := plan(game, *players, matches=matches, **more), seed)
    drain()
    return tournament


def own_results(tournament):
    tournament.refresh_from_db()
    return results(tournament)["sets"][0]["players"][0]


@pytest.mark.parametrize(
    ("file", "source", "game", "slots"),
    [
        ("a.py", REMEMBERING, "Connect4", 8),
        ("a.py", REMEMBERING, "FowlPlay", 2),  # too few, so it keeps losing its place
        ("a.py", KAGGLE, "Connect4", 3),
        ("run", PROGRAM, "Tic-Tac-Toe", 3),
    ],
    ids=["class", "chance", "kaggle", "program"],
)
@pytest.mark.slow
def test_each_kind_of_agent_plays_the_same_matches_remotely_as_uploaded(mine, tmp_path, file, source, game, slots):
    (path := tmp_path / file).write_text(source)
    versions.add("Stored", bundles.from_path(str(path)), file)
    stored = run(plan(game, "Stored", "Random", matches=4, opening=3))
    remote = started("Mine", "Random", game=game, opening=3)
    (scratch := tmp_path / "scratch").mkdir()
    with closing(Matches(program_at(str(path), None, scratch), slots)) as matches:
        mine.play(lambda turn: matches.move(turn)[0])
    assert not any(own_results(stored)["forfeits"].values())
    assert record_of(remote)[0] == record_of(stored)[0]
    assert (own_results(remote)["remote"], own_results(stored)["remote"]) == (True, False)


def test_a_job_sleeps_until_an_answer_wakes_it(mine):
    tournament = started("Mine", "Random")
    assert not jobs.claimable().exists()
    turns = mine.turns()
    assert len(turns) == 4 and mine.turns() == turns
    assert "three" in turns[0]["rules"].lower() or "3" in turns[0]["rules"]
    assert "To move" in turns[0]["board"] and len(turns[0]["moves"]) == 9 - len(turns[0]["history"])
    answer = {"id": turns[0]["id"], "move": turns[0]["moves"][0], "seconds": 0.25}
    assert mine.answer(answer) == [turns[0]["id"]]
    assert mine.answer(answer | {"move": "nonsense"}) == []
    assert jobs.claimable().exists()
    mine.play()
    assert own_results(tournament)["forfeit_reason"] is None and tournament.state == "finished"
    assert 0.25 in unpack(Match.objects.first().moves)["seconds"]
    assert not RemoteTurn.objects.exists() and not Job.objects.exists()


def test_an_answer_that_comes_during_a_slice_keeps_the_job_awake(mine):
    started("Mine", "Random")
    job = RemoteTurn.objects.first().job
    jobs.wake([job.pk])
    lease = jobs.claim(jobs.claimable())
    mine.answer({"id": mine.turns()[0]["id"], "move": "1,1"})
    with lease.commit() as then:
        then.sleep_until = job.asleep_until
    assert jobs.claimable().exists()


def test_two_remote_players_meet_and_have_no_more_matches_at_once_than_they_want(mine, cast):
    other = Owner(cast["trainer"], "Other")
    other.connect(at_once=2)
    mine.connect(at_once=3)
    tournament = started("Mine", "Other", matches=10)
    while rounds := [(3, turns) for turns in mine.play()] + [(2, turns) for turns in other.play()]:
        assert all(len(turns) <= most for most, turns in rounds)
    assert own_results(tournament)["wins"] == 5 and tournament.state == "finished"


def test_a_large_wave_is_played_in_two_halves_unless_the_player_limits_its_matches(mine, monkeypatch):
    monkeypatch.setattr("tournaments.running.steps.HALVED_WAVE", 4)
    records = []
    for at_once, batches in ((4, 2), (3, 1)):
        mine.connect(at_once=at_once)
        tournament = started("Mine", "Random")
        assert tournament.batches.count() == batches and len(mine.turns()) == at_once
        mine.play()
        records.append(record_of(tournament)[0])
    assert records[0] == records[1] and len(records[0]) == 4


def test_illegal_moves_and_given_up_matches_are_forfeits(mine):
    tournament = started("Mine", "Random", matches=2)
    one, other = mine.turns()
    mine.answer({"id": one["id"], "move": "9,9"}, {"id": other["id"], "forfeit": "crash", "reason": "No GPU."})
    drain()
    assert own_results(tournament)["forfeits"] == {"time": 0, "illegal": 1, "crash": 1}
    for bad in ({"id": 1}, {"id": 1, "move": "1", "forfeit": "time"}, {"id": 10**30, "move": "1"}):
        assert mine.post("remote-players/Mine/answers/", answers=[bad]).status_code == 400


def test_the_clock_runs_while_it_is_here_and_stops_while_it_is_away(mine):
    tournament = started("Mine", "Random", matches=3)
    first, second, third = mine.turns()  # due after 1, 2 and 3 seconds, and the grace
    pass_time(3600)
    assert mine.turns() == [first, second, third]
    for seconds in (4, timing.GRACE - 2.6):
        pass_time(seconds)
        mine.answer()
    assert mine.turns() == [second, third]
    mine.connect()
    pass_time(4)
    assert mine.turns() == [second, third]
    mine.play()
    assert own_results(tournament)["forfeits"] == {"time": 1, "illegal": 0, "crash": 0}


def test_one_that_stays_away_pauses_its_tournament_and_forfeits_only_after_the_stated_time(mine, client):
    tournament = started("Mine", "Random", matches=40)
    address = f"/api/v1/tournaments/{tournament.pk}/"
    assert client.get(address).json()["paused"] is None
    pass_time(timing.PATIENCE - 60)
    drain()
    assert client.get(address).json()["paused"].startswith("Paused until Mine connects. It forfeits if")
    assert "Paused until Mine connects" in client.get(tournament.get_absolute_url()).text
    assert not Match.objects.exists()
    pass_time(60)
    drain()
    assert own_results(tournament)["forfeits"]["time"] == 40
    pass_time(3600)
    assert started("Mine", "Random").sets.get().recorded == 0  # a later one waits afresh


def test_an_abort_takes_its_turns_back(mine):
    tournament = started("Mine", "Random")
    turn = mine.turns()[0]
    lifecycle.abort(tournament)
    assert mine.turns() == [] and mine.answer({"id": turn["id"], "move": "1,1"}) == []


def test_only_a_set_with_a_remote_player_may_give_minutes_and_an_uploaded_agent_does_not_get_them(mine, cast):
    told = b"import games\nclass A(games.Agent):\n def choose(s, p, seconds): return seconds == 5 and p.moves[0]"
    versions.add("Stored", bundles.from_file("a.py", told), "a.py")
    names = planning.Names()
    with pytest.raises(Refusal, match="to 5 seconds"):
        planning.create("No", [names.set_plan("Achi", ["Stored", "Random"], 1, 0, 30)], cast["owner"])
    tournament = planning.create("Yes", [names.set_plan("Tic-Tac-Toe", ["Stored", "Mine"], 1, 0, 300)], cast["owner"])
    lifecycle.start(tournament)
    assert {turn["seconds"] for turns in mine.play() for turn in turns} == {300}
    assert own_results(tournament)["forfeit_reason"] is None


def test_compare_and_the_exam_give_what_they_give_for_the_same_agent_uploaded(mine):
    first = b"from games import Agent\nclass A(Agent):\n def choose(s, p, seconds): return p.moves[0]"
    versions.add("Stored", bundles.from_file("a.py", first), "a.py")
    game, found = RuleSet.named("Tic-Tac-Toe"), []
    for player in map(Player.named, ("Stored", "Mine")):
        comparison = comparisons.request(game, player, Player.named("Perfect"), seed=1)
        exam = exams.request_solved(player, game)
        rounds = mine.play()
        exam.refresh_from_db()
        described = comparisons.described(comparison.pk)
        found.append((described["verdict"], described["score"], described["matches"], exam.wrong, exam.finished))
    assert found[0] == found[1] and found[0][0] == "weaker"
    assert max(map(len, rounds)) >= 64 and rounds[0][0]["seconds"] == timing.MOVE_TIME


def test_in_compare_one_match_of_a_pair_does_not_show_the_luck_of_the_other(mine):
    game = RuleSet.named("FowlPlay")
    comparison = comparisons.request(game, Player.named("Mine"), Player.named("Mine"), seed=1)
    drain()
    one, other = mine.turns()
    assert one["history"] == other["history"]
    shared = pairs._deal(game.engine, 1, 0).seed
    assert shared == pairs._deal(game.engine, 1, 1).seed and one["seed"] != other["seed"]
    assert one["seat"] == other["seat"] and not comparison.ended


def test_a_person_plays_it_and_is_told_when_it_is_away(mine, cast, client):
    person = cast["creator"]
    live = seating.begin(RuleSet.named("Tic-Tac-Toe"), person.player, [Player.named("Mine")], seat=1)
    client.force_login(person)
    client.get(live.get_absolute_url())
    drain()
    pass_time(timing.CONNECTED + 1)
    assert "which is not connected" in client.get(live.get_absolute_url()).text
    matches = set()
    while not (match := PlaygroundMatch.read(live.pk)).live.match_id:
        if match.chooser:
            match.move(match.chooser, match.live.step, match.position.moves[-1])
        matches |= {turn["match"] for turns in mine.play() for turn in turns}
    assert len(matches) == 1 and match.position.outcomes == ["win", "lose"]
    assert 'class="badge remote"' in client.get("/games/Tic-Tac-Toe/").text
    leaders = client.get("/api/v1/games/Tic-Tac-Toe/leaderboard/").json()["results"]
    assert {each["player"]: each["remote"] for each in leaders} == {"Mine": True, "Creator": False}


def test_a_turn_whose_move_was_taken_back_makes_way_for_the_next(mine, cast):
    mine.connect(at_once=1)
    live = seating.begin(RuleSet.named("Tic-Tac-Toe"), cast["creator"].player, [Player.named("Mine")], seat=0)
    for move in ("1,1", "2,2"):
        PlaygroundMatch.read(live.pk).take_back(0, 0)
        match = PlaygroundMatch.read(live.pk)
        match.move(match.chooser, match.live.step, move)
        drain()
        assert [turn["history"] for turn in mine.turns()] == [[move]]


@pytest.mark.parametrize("who", ["creator", "trainer", "admin"])
def test_nobody_else_can_see_its_turns_or_move_for_it(mine, cast, who):
    started("Mine", "Random")
    turns = mine.turns()
    answers = [{"id": turn["id"], "move": turn["moves"][0]} for turn in turns]
    other = Owner(cast[who], "Mine")
    assert other.connect().status_code == 400
    assert other.client.get("/api/v1/remote-players/Mine/turns/").status_code == 403
    assert other.post("remote-players/Mine/answers/", answers=answers).status_code == 403
    other.name = "Theirs"
    assert other.connect().status_code == (403 if who == "creator" else 200)
    if who != "creator":
        assert other.turns() == [] and other.answer(*answers) == []
    assert mine.turns() == turns


def test_a_seed_is_its_owners_alone_until_the_end(mine, cast):
    seed, owner, game, player = 987654321987, cast["owner"], RuleSet.named("Tic-Tac-Toe"), Player.named("Mine")
    tournament = started("Mine", "Random", seed=seed, owner=owner)
    comparison = comparisons.request(game, player, Player.named("Perfect"), seed=seed, owner=owner)
    exam = exams.request_solved(player, game, owner)
    type(exam).objects.update(seed=seed)
    addresses = [each.get_absolute_url() for each in (tournament, comparison, exam)]
    addresses += [f"/api/v1/{each}" for each in (f"tournaments/{tournament.pk}/", f"comparisons/{comparison.pk}/")]
    addresses.append("/api/v1/comparisons/")

    def shown_to(account):
        client = api_client(account) if account else Client()
        if account:
            client.force_login(account)
        return {str(seed) in client.get(address).text for address in addresses}

    assert [shown_to(who) for who in (None, cast["trainer"], cast["admin"], owner)] == [{False}] * 3 + [{True}]
    assert str(seed) not in json.dumps(mine.play())
    assert shown_to(None) == {True}


def test_connect_holds_an_agent_to_the_clock_and_gives_it_no_token(mine, tmp_path, monkeypatch):
    monkeypatch.setenv("REDSCIENCE_TOKEN", "secret")
    monkeypatch.setenv("OWN_SETTING", "kept")
    source = PROGRAM.replace(
        "    else:\n", "    else:\n        import os, time; time.sleep(9 * (request['seconds'] < 1))\n"
    )
    source = source.replace('request["moves"][', '[os.getenv("OWN_SETTING") + os.getenv("REDSCIENCE_TOKEN", "")][0 * ')
    (tmp_path / "a.py").write_text(source)
    started("Mine", "Random")
    turn = mine.turns()[0]
    with closing(Matches(program_at(str(tmp_path), f"{sys.executable} -S a.py", tmp_path), 1)) as matches:
        with pytest.raises(Forfeit, match=r"more than its 0.05 s for a move, by the clock"):
            matches.move(turn | {"seconds": 0.05})
        assert matches.move(turn | {"seconds": 30})[0] == "kept"
