"""Marks that a teacher can defend."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from common import jobs
from common.jobs import runner
from common.web.arrivals import ARRIVED
from games.fowl.bots.evaluator import evaluate
from games.fowl.bots.thinking import max_score_parameters, strategy_of
from games.fowl.own_player import own_strategy
from games.models import save_rule_set
from players import directory
from tests.agents.writing import sandboxed, source
from tests.contests.classroom import Classroom, typed
from tests.helpers import drain
from tournaments.arithmetic import ranks, schedule
from tournaments.contests import gradebook, standings
from tournaments.models import Contest, ContestMatch


def final_matches():
    return set(ContestMatch.objects.filter(final=True).values_list("pk", "fingerprint"))


def test_a_late_entry_leaves_the_other_matches_and_the_earlier_standings_as_they_were(cast):
    room = Classroom(cast["owner"])
    room.entered("Annika", "Bodil", "Cato")
    late = room.student("Dag")
    room.run_final()
    matches, grades, first = final_matches(), room.grades(), room.contest.finals.get()
    room.extend(late)
    room.hand_in(late)
    room.run_final()
    assert matches < final_matches() and (len(matches), len(final_matches())) == (4 * (3 + 3), 4 * (6 + 4))
    assert {row["matches"] for row in room.contest.finals.last().rows} == {16}
    assert room.grades(f"?final={first.pk}") | {"Dag": grades["Dag"]} == grades
    assert "Earlier standings" in room.teacher.open(f"{room.address}?final={first.pk}").text


def test_a_replaced_entry_and_changed_terms_are_played_afresh(cast):
    room = Classroom(cast["owner"])
    annika, _ = room.entered("Annika", "Bodil")
    room.run_final()
    room.extend(annika)
    room.hand_in(annika)
    room.run_final()
    assert {row["matches"] for row in room.contest.finals.last().rows} == {8}
    matches = final_matches()
    room.edit(opening=1)
    room.run_final()
    assert len(final_matches()) == 12 and not matches & final_matches()


def test_each_score_stands_under_its_own_bot(cast):
    """PostgreSQL keeps the shorter key of a JSON object first."""
    room = Classroom(cast["owner"], references="MCTS-100 Random", pair=40)
    room.entered("Annika")
    room.run_final()
    row = room.grades()["Annika"]
    scores = [float(row[f"against {bot}"]) for bot in ("MCTS-100", "Random")]
    table = room.teacher.open(room.address).text.partition("<table")[2].partition("</table>")[0]
    assert re.findall(r"Against ([\w-]+)", table) == ["MCTS-100", "Random"] and scores[0] < scores[1]
    assert re.findall(r'"num">(\d+%)</td>', table) == [f"{score:.0%}" for score in scores]


@pytest.mark.parametrize("game", ["Connect4", "FowlPlay", "3P-Notakto"])
def test_entries_that_play_alike_get_one_score_and_one_rank(cast, game):
    room = Classroom(cast["owner"], game=game, pair=6)
    room.entered("Annika", "Bodil", "Cato", "Dag")
    room.run_final()
    assert len({(row["rank"], row["score"], row["against Random"]) for row in room.grades().values()}) == 1


@given(st.integers(0, 2**63 - 1), st.integers(2, 4), st.integers(0, 50))
def test_a_round_is_the_same_whichever_of_the_pair_is_named_first(seed, players, round_number):
    size = players * (players - 1)
    setups = [schedule.duplicate(seed, players, round_number * size + place, 3) for place in range(size)]
    seats = {(each.seating.index(0), each.seating.index(1)) for each in setups}
    assert len(seats) == size and seats == {pair[::-1] for pair in seats}
    assert len({(each.seed, each.opening_seed, each.opening, *each.contexts) for each in setups}) == 1


@sandboxed
def test_one_file_handed_in_three_times_has_one_rank(command, tmp_path):
    for name in ("ann", "bo", "cy"):
        (tmp_path / f"{name}.py").write_text(source("return position.moves[0]"))
    rows = command("contest", "Connect4", tmp_path, "--against", "Random", "--json")["standings"]
    assert [row["rank"] for row in rows] == [1, 1, 1] and len({row["score"] for row in rows}) == 1


@sandboxed
def test_an_agent_cannot_remember_the_luck_that_it_meets_again(command, tmp_path):
    save_rule_set("Short", "fowl", {"goal": 12, "chickens": 10, "wolves": 3})
    body = """
        if not hasattr(self, "luck"):
            self.luck = position.mover, self.random.random()
            assert self.luck not in MET, "it has met this luck before"
            MET.add(self.luck)
    """
    (tmp_path / "ann.py").write_text(source(body, "MET = set()"))
    bots = "--against", "Random", "--against", "MaxScore"
    [row] = command("contest", "Short", tmp_path, *bots, "-n", 4, "--opening", 0, "--json")["standings"]
    assert (row["matches"], row["forfeit_reason"]) == (8, None)


@sandboxed
@pytest.mark.slow
def test_exact_marks_rank_the_class_when_all_that_load_have_one(command, tmp_path):
    game = save_rule_set("Short", "fowl", {"goal": 12, "chickens": 10, "wolves": 3})
    for limit in range(1, 5):
        code = "from games import FowlPlayPlayer\nclass Hen(FowlPlayPlayer):\n    def will_draw(self, i, j, k, w, c):\n"
        (tmp_path / f"hold{limit}.py").write_text(f"{code}        return k < {limit}")
    (tmp_path / "broken.py").write_text("(")
    bots = [word for bot in ("MCTS-100", "MaxScore", "Optimal", "Random") for word in ("--against", bot)]
    found = command("contest", "Short", tmp_path, *bots, "-n", 2, "--json")
    *rows, broken = found["standings"]
    assert found["ranked_by"] == "exact" and [row["rank"] for row in found["standings"]] == [1, 2, 3, 4, 5]
    assert rows == sorted(rows, key=lambda row: -row["exact"]) != sorted(rows, key=lambda row: -row["score"])
    assert all(row["possible_ranks"] == [row["rank"]] * 2 for row in rows)
    best, against = own_strategy(game.rules, f"{tmp_path}/{rows[0]['name']}.py:Hen"), rows[0]["exact_against"]
    greedy = strategy_of(game.rules, max_score_parameters())
    assert against["MaxScore"] == pytest.approx(evaluate(game.rules, best, greedy).mean)
    assert against["MCTS-100"] is None and against["Random"] > against["Optimal"] == rows[0]["exact"]
    assert set(broken["against"].values()) == {None}
    header = gradebook.gradebook(contest := Contest.objects.get(), contest.finals.get()).header
    assert [column for column in header if column.startswith("exact against")] == [
        "exact against MaxScore",
        "exact against Optimal",
        "exact against Random",
    ]


def test_standings_say_which_ranks_are_in_doubt_and_more_matches_can_be_played(cast):
    room = Classroom(cast["owner"])
    room.entered("Annika", "Bodil")
    room.run_final()
    matches, row = final_matches(), room.grades()["Annika"]
    assert (row["best possible rank"], row["worst possible rank"]) == ("1", "2")
    assert "2 of these ranks cannot be told apart" in room.teacher.open(room.address).text
    room.press("Play as many matches again")
    drain()
    assert matches < final_matches() and len(final_matches()) == 2 * len(matches)


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 5)), min_size=1))
def test_a_rank_lies_among_its_possible_ranks(scores):
    intervals = [(score - doubt, score + doubt) for score, doubt in scores]
    found = zip(intervals, ranks.ranks([score for score, _ in scores]), ranks.possible_ranks(intervals), strict=True)
    for (low, high), rank, (best, worst) in found:
        assert best <= rank <= worst
        assert worst - best + 1 == sum(low <= other[1] and other[0] <= high for other in intervals)


def test_an_old_mark_keeps_its_warning_when_a_second_final_is_cancelled(cast):
    room = Classroom(cast["owner"])
    annika, _ = room.entered("Annika", "Bodil")
    room.run_final()
    room.extend(annika)
    room.hand_in(annika)
    room.press("Run the final again")
    runner.stop(jobs.find(room.contest.work).pk, "Admin")
    assert [room.grades()[name]["problem"] for name in ("Annika", "Bodil")] == [gradebook.NOT_PLAYED, ""]
    page = room.teacher.open(room.address).text
    assert all(words in page for words in ("those of an earlier one", "has a later hand-in", "not marked yet"))


def test_a_deadline_in_the_past_is_asked_about(cast):
    room = Classroom(cast["owner"])
    page = room.edit(deadline=typed(timezone.now() - timedelta(days=1)))
    jobs.request_due()
    assert "run the final now?" in page.text and room.contest.state == "open"
    room.teacher.press("Yes, save it and run the final now")
    jobs.request_due()
    drain()
    assert room.contest.state == "finished"
    assert room.edit(name="Renamed").address == room.address


def test_a_deadline_is_typed_in_the_viewers_time_zone(cast):
    room = Classroom(cast["owner"], deadline="2999-07-01T17:00", utc_offset=-240)
    assert typed(room.contest.deadline) == "2999-07-01T21:00"
    room.student("Annika")
    room.press("Extend", until="2999-07-03T09:00", utc_offset=330)
    assert typed(room.contest.students.get().extension) == "2999-07-03T03:30"


@sandboxed
def test_where_no_entry_loads_there_is_no_rank(command, tmp_path):
    for name in ("ann", "bo"):
        (tmp_path / f"{name}.py").touch()
    options = "--against", "Random", "--grades", tmp_path / "grades.csv"
    rows = command("contest", "Connect4", tmp_path, *options, "--json")["standings"]
    assert [(row["rank"], row["against"]) for row in rows] == [(None, {"Random": None})] * 2
    assert (tmp_path / "grades.csv").read_text().splitlines()[1].startswith("ann,,,0.0,,0,")
    assert "No entry loaded" in command("contest", "Connect4", tmp_path, *options)


@pytest.mark.parametrize("slices", [0, 2, 1000])
@pytest.mark.slow
def test_a_hand_in_counts_from_when_it_arrived_even_if_the_final_has_begun(cast, slices):
    room = Classroom(cast["owner"])
    annika, bodil, _ = room.entered("Annika", "Bodil", "Cato")
    Contest.objects.update(deadline=(deadline := timezone.now()))
    jobs.request_due()
    for _ in range(slices):
        runner.run_slice()
    for student, seconds in ((annika, -0.5), (bodil, 0.5)):
        student.defaults[ARRIVED] = deadline - timedelta(seconds=1)
        ai = directory.create_ai(f"Last{student.account.pk}", directory.bots().last().settings, student.account)
        request = student.open(room.address).request("Hand in", ai=ai.name)
        student.defaults[ARRIVED] = deadline + timedelta(seconds=seconds)
        student.send(*request)
    assert "deadline has passed" in bodil.page.text
    jobs.request_due()
    drain()
    marked = room.contest.entries.filter(pk__in=[row["entry"] for row in room.contest.finals.last().rows])
    assert room.contest.state == "finished" and sorted(entry.number for entry in marked) == [1, 1, 2]


def test_a_renamed_student_has_one_name(cast):
    room = Classroom(cast["owner"])
    annika, _ = room.entered("Annika", "Bodil")
    room.run_final()
    directory.rename(annika.account.player, "Anne")
    room.edit(roster="bodil@example.org,Bo")
    assert {row["name"] for row in standings.table(room.contest.finals.get())} == {*room.grades()} == {"Anne", "Bo"}
    assert not re.search("Annika|Bodil", room.teacher.open(room.address).text)


@sandboxed
def test_an_entry_that_crashes_in_every_match_is_not_shown_as_working(cast):
    room = Classroom(cast["owner"], opening=0)
    room.hand_in(annika := room.student("Annika"), source("1 / 0"))
    drain()
    for viewer in (annika, room.teacher):
        assert '"badge error">forfeits every match' in viewer.open(room.address).text


def test_a_student_with_no_ai_is_told_how_to_get_one(cast):
    room = Classroom(cast["owner"], takes="ais")
    assert "Only Trainers can make one" in room.student("Annika", "creator").page.text
    assert "/new-ai/" in room.student("Bodil").page.links
    assert room.teacher.open(room.address).text.count("until an Admin makes them") == 1
