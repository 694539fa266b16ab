"""What the trainer's pages offer and say, at their edges."""

import re

import pytest

from curriculum.evaluation import proofs
from curriculum.lab import experiments
from curriculum.study import coaching, lessons
from games.models import RuleSet
from players import directory
from players.ai.algorithms import checked_settings
from players.models import Player
from tests.helpers import drain, plan, run
from tests.pages import Browser
from tournaments.models import Tournament

ADA = "/players/Ada/curriculum/"


@pytest.fixture
def ada(cast):
    return directory.create_ai("Ada", checked_settings(), cast["owner"])


@pytest.fixture
def owner(cast, ada):
    return Browser(cast["owner"])


def teach(ai, game="Achi", matches=4):
    lessons.add(ai, [run(plan(game, "Random", "Random", matches=matches))])
    lessons.study(ai)
    drain()
    ai.refresh_from_db()


def words(page):
    return " ".join(re.sub("<[^>]+>", "", page.text).split())


def offers_play(page):
    return any(link.startswith("/play/?") for link in page.links)


def test_an_old_tab_is_warned_of_a_rename_and_of_settings_that_are_fixed_by_now(owner, ada):
    old = owner.open(ADA)
    owner.press("Save", name="Ida")
    warned = owner.send(*old.request("Save", offense="0.9"))
    assert "“Name” is now Ida" in warned.text
    assert (warned.value("name"), warned.value("offense"), Player.named("Ida").settings.offense) == ("Ida", "0.9", 0.5)
    teach(Player.named("Ida"))
    assert "“Offense” stays 0.5, as learning has begun" in owner.press("Save").text
    assert "Saved." in owner.press("Save").text


def test_a_count_that_was_left_alone_is_neither_refused_nor_pinned_when_the_total_shrinks(owner, ada, cast):
    cup = plan("Achi", "Random", "Random", matches=50, owner=cast["owner"])
    [item] = lessons.add(ada, [cup])
    owner.open(ADA)
    cup.sets.update(planned=20)
    assert "Saved." in owner.press("Save").text
    item.refresh_from_db()
    assert (item.limits, owner.page.value(f"item{item.pk}-{cup.sets.get().pk}")) == ({}, "20")


def test_a_refusal_to_study_anothers_draft_is_shown(owner, cast):
    draft = plan("Achi", "Random", "Random", name="Theirs", owner=cast["trainer"])
    owner.open(ADA)
    assert owner.press("Add", tournament="Theirs").response.context["form"].has_error("tournament")
    owner.open(draft.get_absolute_url())
    assert owner.press("Study", pupil="Ada").response.context["study_form"].has_error("pupil")
    assert not Player.named("Ada").pending


@pytest.mark.parametrize(
    ("stop", "told"),
    [(False, "has finished, after all 10 matches. Ada can still be beaten"), (True, "was stopped, after 2 of 10")],
)
def test_the_owner_is_told_how_coaching_ended(owner, ada, stop, told):
    coaching.begin(ada, RuleSet.named("Tic-Tac-Toe"), 10, seed=1)
    if stop:
        coaching.stop(ada)
    assert "coaching-ended" not in owner.open(ADA).text
    drain()
    assert f"Coaching at Tic-Tac-Toe {told}" in words(owner.open(ADA))
    teach(ada)
    assert "coaching-ended" not in owner.open(ADA).text


def test_a_proof_is_marked_as_older_while_lessons_are_pending_and_after_them(owner, ada):
    def marked():
        pages = ("/players/Ada/stats/", "/players/Ada/losing-line/Tic-Tac-Toe/")
        return {"an older version" in owner.open(address).text for address in pages}

    proofs.request(ada, RuleSet.named("Tic-Tac-Toe"))
    drain()
    assert marked() == {False}
    lessons.add(ada, [run(plan("Tic-Tac-Toe", "Random", "Random", matches=4))])
    assert marked() == {True}
    lessons.study(ada)
    drain()
    assert marked() == {True}


def test_a_fork_at_created_and_a_pupil_of_a_player_take_that_players_game(owner, ada, cast):
    teach(ada, "Tapatan")
    owner.open(f"{ADA}?at=0")
    assert any(link.startswith("/play/?game=Tapatan") for link in owner.press("Fork").links)
    assert owner.press("Benchmark").address.startswith("/games/Tapatan/")
    for source in ("players", "curricula"):
        lessons.add(directory.create_ai(source, checked_settings(), cast["owner"]), **{source: [ada]})
        assert not offers_play(owner.open(f"/players/{source}/"))
        assert owner.press("Benchmark").address.startswith("/games/Tapatan/")


def test_an_archived_player_says_why_it_has_no_play_and_can_be_restored(owner, cast):
    experiments.start_softmax("Mild", 0.01, cast["owner"])
    drain()
    directory.create_bot("Tuned", "mcts", {"simulations": 5}, cast["owner"])
    for address in (ADA, "/lab/players/Mild/", "/players/Tuned/options/"):
        assert offers_play(owner.open(address))
        owner.press("Archive")
        assert "so it cannot be played" in owner.open(address).text
        assert not offers_play(owner.page)
        owner.press("Restore")
        assert offers_play(owner.open(address))


def test_the_profile_tab_has_settings_against_the_average_and_the_family(owner, ada, cast):
    bold = directory.create_ai("Bold", checked_settings(offense=0.8), cast["owner"], forked_from=ada)
    lessons.fork(bold, "Bolder")
    assert "/players/Bold/profile/" in owner.open("/players/Bold/stats/").links
    tab = owner.open("/players/Bold/profile/")
    assert "Offenseaverage 0.7 0.8 +0.7" in words(tab)  # of 0.5, 0.8 and 0.8
    assert re.search("Ada ?parent Bolder ?fork", words(tab))
    assert "/profile/?check=Ada&check=Bold&check=Bolder" in tab.links


def test_figures_say_what_they_count(owner, ada):
    teach(ada)
    assert "240 unrated matches against Random" in owner.open("/curves/?curve=Ada*Achi*strength").text
    trio = run(plan("3P-Notakto", "Ada", "Random", "MCTS-100", matches=3, opening=2, name="Trio"))
    assert "not one player against another" in owner.open(trio.get_absolute_url()).text
    assert "distinct games · " in words(owner.page) and "opening of up to 2 random moves" in words(owner.page)
    listed = words(owner.open("/tournaments/?show=all"))
    assert "Triofinished3 of 3" in listed and f"{Tournament.objects.earliest('pk')}planned0 of 500" in listed
