"""The bot at a person's side: its scores, its reasons, its threshold and its trials."""

import time

import pytest

from games.line.engine import BOARD
from games.line.layout import COLOUR_NAMES, EMPTY, LOCKED
from games.models import RuleSet
from games.position import Position
from players.ai import context
from players.models import Player, Weights
from players.policies.interface import Viewpoint
from tests.tournaments.sitting import Sitter, cells, said
from tournaments.playground import budget

pytestmark = pytest.mark.django_db
ABOUT_TO_WIN = ["1,1", "1,2", "2,1", "3,3"]


@pytest.fixture
def ada(command):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500", "--seed", 1)
    return Player.named("Ada")


def advised(moves=(), adviser="Ada", **fields):
    """A guest with an adviser, after these moves against a guest at the same screen."""
    me = Sitter().begin(opponent="*guest", adviser=adviser, **fields)
    for move in moves:
        me.play(move)
    return me


def scores(page):
    return {cell.name: cell.score for cell in cells(page) if cell.score is not None}


@pytest.mark.parametrize("adviser", ["Ada", "MCTS-1000"])
def test_the_scores_and_shifts_on_the_page_are_those_of_analyze(request, command, adviser):
    if adviser == "Ada":
        request.getfixturevalue("ada")
    page = advised(ABOUT_TO_WIN[:2], adviser).look()
    impulses = [f"--{name.lower()}" for name in page.context["impulses"] if name in ("Subtle", "Rare")]
    analysis = command("analyze", "Tic-Tac-Toe", adviser, *ABOUT_TO_WIN[:2], *impulses, "--json")
    assert scores(page) == {each["move"]: each["score"] for each in analysis["moves"]}
    assert page.context["judged"].score == pytest.approx(analysis["moves"][0]["score"])
    for each in analysis["moves"]:
        assert f'aria-label="{each["move"]}, score {each["score"]:z.2f}'.replace("score -", "score −") in page.text
    page = advised(ABOUT_TO_WIN, adviser).look()
    impulses = [f"--{name.lower()}" for name in page.context["impulses"] if name in ("Subtle", "Rare")]
    listed = command("analyze", "Tic-Tac-Toe", adviser, *ABOUT_TO_WIN, *impulses, "--json")["sensitivity"]
    shown = [{"property": each.words, "shift": each.shift} for each in page.context["shifts"]]
    assert shown == listed[: len(shown)] and bool(shown) == (adviser == "Ada")


def test_each_shift_is_what_really_making_the_change_does(ada):
    game = RuleSet.named("Tic-Tac-Toe")
    policy, now = ada.kind.current_policy(game), int(time.time())
    contents = {"empty": EMPTY, "locked": LOCKED} | {name: code for code, name in enumerate(COLOUR_NAMES)}
    position = Position.start(game.engine).play("2,2").play("1,1")
    move = position.read("3,1")

    def score(state, situation):
        seen = Viewpoint(Position(game.engine, state, position.legal).after([]), policy, situation, now)
        return next(each.score for each in seen.judgements() if each.move == move)

    shifts = Viewpoint(position, policy, 0, now).shifts(move)
    assert len(shifts) == 8 + 2 + 1  # the other spaces, the impulses and the flag
    for each in shifts:
        state, situation, (place, change) = position.state.copy(), 0, each.words.split(": ")
        to = change.split(" to ")[1]
        if place.startswith("space"):
            state[BOARD + game.rules.grid.read(place.removeprefix("space "))] = contents[to]
        elif place == "impulse":
            situation = {"Subtle": context.SUBTLE, "Rare": context.RARE}[to]
        else:
            situation = context.pack(0, [context.FLAGS.index(to)])
        assert each.shift == pytest.approx(score(state, situation) - score(position.state, 0), abs=1e-12)


def test_about_to_complete_a_line_the_largest_shifts_are_its_other_two_spaces(ada):
    page = advised(ABOUT_TO_WIN).look()
    assert page.context["pick"] == "3,1"
    assert {each.place for each in page.context["shifts"][:2]} == {"space 1,1", "space 2,1"}
    assert page.text.count('class="shift"') == len([each for each in page.context["marks"] if "space" in each])


def test_analyze_explains_any_move_that_is_selected(ada, command):
    analysis = command("analyze", "Tic-Tac-Toe", "Ada", *ABOUT_TO_WIN, "--select", " 2,2", "--json")
    assert analysis["selected"] == "2,2"
    for threshold, words in ((0, "3,1 would play itself"), (0.375, "3,1 would wait")):
        assert words in command("analyze", "Tic-Tac-Toe", "Ada", *ABOUT_TO_WIN, "--threshold", threshold)
    assert not any(each["property"].startswith("space 2,2") for each in analysis["sensitivity"])


def test_a_delegate_shows_no_scores_and_moves_when_nothing_is_selected():
    me = advised(ABOUT_TO_WIN, "MCTS-100", augmentation="delegating")
    assert scores(me.look()) == {} and me.look().context["pick"] == ""
    assert "for Reviewing and Debating" in said(me.do("threshold", threshold="0"))
    me.play("")
    assert me.moves[-1] == "3,1"


def test_a_proposal_above_the_threshold_plays_itself_and_one_below_waits(ada):
    me = Sitter().begin(adviser="Ada")
    page = me.look()
    best = page.context["judged"].score
    assert (page.context["threshold"], page.context["automatic"]) == (None, False)
    assert "can give is 0.375." in page.text
    assert not me.do("threshold", threshold=best).context["automatic"]
    assert "waiting for you" in said(me.do("automatic"))
    assert me.moves == []
    assert me.do("threshold", threshold=best - 1e-9).context["automatic"]
    me.do("automatic")
    assert me.moves[0] == page.context["pick"] and len(me.moves) == 2


def test_a_run_of_automatic_moves_can_be_interrupted():
    me = Sitter().begin(game="5on15sq", adviser="Random")
    me.do("threshold", threshold="−0,5")
    me.do("automatic")
    assert not me.do("pause", step=0).context["automatic"]
    me.do("automatic")
    assert len(me.moves) == 2
    assert me.do("resume").context["automatic"]
    assert not me.do("select", pick=me.table.position.moves[0]).context["automatic"]
    assert me.play(me.table.position.moves[0]).context["automatic"]
    assert not me.do("undo").context["automatic"]


def test_a_threshold_is_remembered_per_user_bot_and_game(cast):
    me = Sitter(cast["creator"]).begin(adviser="Random")
    for bad in ("2", "nan", "high"):
        page = me.do("threshold", threshold=bad)
        assert "from −1 to 1" in page.context["threshold_error"] and f'value="{bad}"' in page.text
    me.do("threshold", threshold="0.25")
    cases = [("creator", "Random", "Tic-Tac-Toe"), ("trainer", "Random", "Tic-Tac-Toe")]
    cases += [("creator", "MCTS-100", "Tic-Tac-Toe"), ("creator", "Random", "Achi")]
    pages = [Sitter(cast[who]).begin(adviser=bot, game=game).look() for who, bot, game in cases]
    assert [page.context["threshold"] for page in pages] == [0.25, None, None, None]
    assert me.do("threshold", threshold=" ").context["threshold"] is None


def test_a_remembered_threshold_waits_to_be_resumed_in_a_new_match(cast):
    me = Sitter(cast["creator"]).begin(adviser="Random")
    me.do("threshold", threshold="-0.5")
    page = me.begin(adviser="Random").look()
    assert not page.context["automatic"] and "Automatic moves above −0.5 wait for you" in page.text
    me.do("automatic")
    assert me.moves == []
    assert me.do("resume").context["automatic"]


@pytest.mark.parametrize(("selected", "played"), [(None, "3,1"), ("2,3", "3,1"), ("2,2", "2,2")])
def test_a_move_that_was_only_tried_is_not_played_when_the_time_runs_out(fake_clock, selected, played):
    me = advised(ABOUT_TO_WIN, "Perfect", augmentation="debating")
    if selected:
        me.do("select", look=selected)
    me.do("try", move="2,3")
    assert me.look().context["pick"] == played
    fake_clock.wait(seconds=61)
    me.look()
    assert me.moves[4] == played


def test_a_trial_teaches_a_scratch_copy_and_changes_neither_the_match_nor_the_ai(ada, command):
    def saved():
        return [*Weights.objects.values_list("digest", "arrays")], command("analyze", "Tic-Tac-Toe", "Ada", "--json")

    me = advised(ABOUT_TO_WIN[:2], augmentation="debating")
    before, live, first = saved(), me.table.live, scores(me.look())
    page = me.do("try", move="3,3")
    assert page.context["trial"]["outcome"] and page.context["mover"] == "Guest (white)"
    assert scores(me.look()) != first
    after = me.table.live
    assert (saved(), after.moves, after.version, after.deadline) == (before, live.moves, live.version, live.deadline)
    assert scores(advised(ABOUT_TO_WIN[:2]).look()) == pytest.approx(first, abs=0.05)
    assert scores(me.do("forget")) == first


@pytest.mark.parametrize("algorithm", ["naive-bayes", "perceptron", "logistic-regression"])
def test_a_line_that_is_overruled_into_a_loss_lowers_its_first_moves_score(command, algorithm):
    command("ai", "create", "Ada", "--algorithm", algorithm)
    for studied in (False, True):
        if studied:
            command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500", "--seed", 1)
        me = advised(augmentation="debating")
        me.do("try", move="2,2")
        for at, move in enumerate(["1,1", "3,2", "2,1", "2,3", "3,1"], 1):
            trial = me.do("overrule", at=at, move=move).context["trial"]
        assert trial["outcome"] == "lose" and trial["score"] < trial["before"] - 0.002
        assert len(me.table.seats[0].trials) == 1


def test_a_built_in_bot_debates_but_learns_nothing(monkeypatch):
    me = advised(adviser="MCTS-100", augmentation="debating")
    first = scores(me.look())
    monkeypatch.setattr(budget, "THINKING_SECONDS", 0)
    assert me.do("try", move="1,1").context["trial"]["outcome"] is None
    monkeypatch.undo()
    page = me.do("go-on")
    assert page.context["trial"]["outcome"] and "learns nothing" in page.text
    assert "1,1" in said(me.do("overrule", at=1, move="1,1"))
    assert "No player has a move" in said(me.do("overrule", at=0, move="2,2"))
    assert scores(me.look()) == first
    assert "for Debating" in said(advised(adviser="Random").do("try", move="1,1"))


def test_a_match_outlives_an_upgrade_of_the_learner(ada):
    me = Sitter().begin(opponent="Ada", adviser="Ada")
    Weights.objects.update(learner_version=0)
    assert me.play("2,2").context["to_move"]
