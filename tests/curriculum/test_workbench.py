from datetime import UTC, datetime

import pytest

from common.errors import Refusal
from curriculum.models import Part
from curriculum.study import entries, lessons
from curriculum.study.overview import Overview
from games.models import RuleSet
from players import directory
from players.ai.algorithms import checked_settings
from players.models import Player
from players.profile import profile
from tests.helpers import drain, plan, run
from tournaments.models import Match, Tournament
from tournaments.running import planning

EDIT = "/players/Ada/curriculum/edit/"
FORM = {"name": "Ada", "algorithm": "logistic-regression", "shared": "on"}


@pytest.fixture
def ada(cast, client):
    client.force_login(cast["owner"])
    directory.create_ai("Bob", checked_settings(), cast["trainer"])
    return directory.create_ai("Ada", checked_settings(), cast["owner"])


def studied(ai):
    lessons.study(ai)
    drain()
    return [int(pk) for part in Part.objects.filter(lesson__ai=ai) for pk in entries.unpack(part.matches)["match"]]


def test_a_lower_count_takes_a_matchups_newest_matches(ada, client):
    stock = run(Tournament.named("Random Tic-Tac-Toe 500"))
    [item], (first, second, *rest) = lessons.add(ada, [stock]), stock.sets.all()
    counts = {first.pk: 3, second.pk: 0} | {each.pk: 100 for each in rest}
    sent = {f"item{item.pk}-{pk}": count for pk, count in counts.items()} | {
        f"initial-item{item.pk}-{pk}": 100 for pk in counts
    }
    client.post(EDIT, FORM | sent | {f"item{item.pk}": ""})
    expected = [*first.matches.order_by("-pk")[:3], *Match.objects.filter(set__in=rest)]
    assert studied(ada) == sorted(match.pk for match in expected)


def test_a_player_is_studied_by_game_count_and_dates(ada):
    for game in ("Achi", "Tapatan", "Connect4"):
        run(plan(game, "Bob", "Random", matches=10))
    achi, tapatan, connect4 = (list(Match.objects.filter(game__name=name)) for name in ("Achi", "Tapatan", "Connect4"))
    Match.objects.filter(pk__in=[match.pk for match in achi[6:] + tapatan[:1]]).update(
        played=datetime(2020, 1, 2, 23, tzinfo=UTC)
    )
    [item] = lessons.add(ada, players=[Player.named("Bob")])
    lessons.narrow(item, since="2020-01-03", limits={achi[0].game_id: 2, connect4[0].game_id: 0})
    assert sorted(studied(ada)) == [match.pk for match in achi[4:6] + tapatan[1:]]


def test_only_anomalies_studies_those_moves_alone(ada, command):
    [item] = lessons.add(ada, [run(plan("Tic-Tac-Toe", "Bob", "Random", matches=600))])
    lessons.narrow(item, only_anomalies=True)
    studied(ada)
    moves = ada.weights.get(state="current").moves_studied
    assert [each for each in Overview(ada).pie(None, by_game=False) if each[1]] == [("Anomalies", moves)]


def test_the_server_keeps_settings_fixed_after_learning_begins(ada, client):
    lessons.add(ada, [run(plan("Achi", "Bob", "Random", matches=2))])
    studied(ada)
    client.post(EDIT, FORM | {"algorithm": "perceptron", "offense": "1", "introvert": "1"})
    client.post(EDIT, FORM | {"do": f"remove:{ada.lessons.get().pk}"})
    assert (Player.named("Ada").settings, ada.lessons.count()) == (checked_settings(), 1)


def test_a_form_with_one_error_saves_nothing(ada, client):
    page = client.post(EDIT, FORM | {"name": "Eve", "offense": "0.9", "tournament": "Nothing", "do": "add-tournament"})
    assert list(page.context["form"].errors) == ["tournament"]
    assert Player.named("Ada").settings.offense == 0.5


def test_an_owner_can_forbid_forks_and_taking_the_curriculum(ada, client, cast):
    client.post(EDIT, FORM | {"shared": ""})
    ada.refresh_from_db()
    for attempt in (
        lambda: lessons.fork(ada, "Copy", owner=cast["trainer"]),
        lambda: lessons.add(Player.named("Bob"), curricula=[ada], by=cast["trainer"]),
        lambda: lessons.add(Player.named("Bob"), players=[ada], by=cast["trainer"]),
    ):
        with pytest.raises(Refusal, match="does not let others"):
            attempt()
    assert lessons.fork(ada, "Copy", owner=cast["owner"]).forked_from == ada


def test_the_study_box_is_for_ones_own_ais(ada, client):
    page = client.post("/study/", {"player": ada.pk, "pupil": "Bob"})
    assert b"not yours" in page.content and not Player.named("Bob").pending


def test_benchmark_opens_the_main_games_leaderboard_with_the_core_players_checked(ada, client, cast):
    directory.create_ai("Cy", checked_settings())
    run(plan("3on5sq", "Bob", "Cy", matches=2))
    lessons.add(ada, [plan("Achi", "Random", "Random"), Tournament.named("Random 3on5sq 500")])
    checked = "&".join(f"check={name}" for name in ("Ada", "Bob", "Cy", "RAVE-1000", "Random"))
    assert client.post(EDIT, FORM | {"do": "benchmark"}).url == f"/games/3on5sq/?{checked}"


def test_only_unused_ais_and_tournaments_can_be_deleted(ada, client):
    cup, unrun = run(plan("Achi", "Bob", "Random", matches=2)), plan("Achi", "Ada", "Random")
    lessons.add(ada, [cup])
    studied(ada)
    assert b"Archive it instead" in client.post("/players/Ada/delete/", {}, follow=True).content
    with pytest.raises(Refusal, match="Archive it instead"):
        planning.delete(cup)
    planning.delete(unrun)
    client.post("/players/Ada/delete/", {})
    assert not Player.objects.filter(name="Ada").exists()


def test_a_started_plan_cannot_be_edited_and_an_edited_one_is_of_type_other(ada):
    sets = [planning.SetPlan(RuleSet.named("Achi"), [ada, Player.named("Random")], 2)]
    benchmark = planning.create("Mark", sets, kind="benchmark")
    planning.edit(benchmark, "Renamed", sets)
    assert benchmark.type == "benchmark"
    planning.edit(benchmark, "Renamed", sets * 2)
    assert (benchmark.type, benchmark.sets.count()) == ("other", 2)
    with pytest.raises(Refusal, match="has started"):
        planning.edit(run(benchmark), "Renamed", sets)


def test_a_profile_worked_by_hand(ada):
    bold = directory.create_ai("Bold", checked_settings("naive-bayes", offense=0.8))
    found = profile([ada, bold])  # offense is 0.5, 0.5 and 0.8: mean 0.6, deviation √0.02
    assert [bar.deviations for bar in found["offense"][1]] == pytest.approx([-(0.5**0.5), 2**0.5])
    assert [(bar.ai, bar.deviations) for bar in found["smoothing"][1]] == [(bold, 0)]
