"""An archived player cannot be played, by any way in."""

import pytest

from common.errors import Refusal
from games.models import RuleSet
from players.models import Player
from tests.tournaments.sitting import Sitter, said
from tournaments.models import LiveMatch, Match, Tournament
from tournaments.running import lifecycle, planning

pytestmark = pytest.mark.django_db
WHY = "Ada is archived"


@pytest.fixture
def ada(command):
    command("ai", "create", "Ada")
    return Player.named("Ada")


def archive(name="Ada"):
    Player.objects.filter(name=name).update(archived=True)


@pytest.mark.parametrize("field", ["opponent", "adviser"])
def test_a_link_and_the_form_say_why(client, ada, field):
    archive()
    for send in (client.get, client.post):
        assert WHY in send("/play/", {"game": "Achi", field: "Ada"}).context["form"].errors[field][0]
    assert not LiveMatch.objects.exists()


def test_a_match_under_way_is_finished_but_has_no_rematch(cast, ada):
    me = Sitter(cast["creator"]).begin(opponent="Ada")
    archive()
    me.do("resign")
    assert WHY in said(me.do("rematch"))
    assert LiveMatch.objects.count() == Match.objects.count() == 1


def test_a_match_that_was_waiting_for_a_friend_does_not_begin(ada):
    host = Sitter().begin(game="3P-Notakto", opponent="Ada", opponent2="*link")
    archive()
    assert WHY in said(Sitter(address=host.address).do("join", seat=host.look().context["free_seat"].seat))
    assert host.table.live.waiting


def test_the_api_and_the_commands_refuse_it(cast, client, command, ada):
    archive()
    headers = {"Authorization": f"Bearer {command('token', 'Trainer').strip()}"}
    plan = {"name": "Cup", "sets": [{"game": "Achi", "players": ["Ada", "Random"], "matches": 2}]}
    for route, body in (("play", {"game": "Achi", "opponents": ["Ada"]}), ("tournaments", plan)):
        reply = client.post(f"/api/v1/{route}/", body, "application/json", headers=headers)
        assert reply.status_code == 400 and WHY in reply.text
    with pytest.raises(Refusal, match=WHY):
        command("match", "Achi", "Ada", "Random", "-n", 2)
    assert not LiveMatch.objects.exists() and not Tournament.objects.filter(sets__entrants__player=ada).exists()


def test_a_plan_made_earlier_is_neither_started_nor_run_for_a_lesson(command, ada):
    cup = planning.create("Cup", [planning.SetPlan(RuleSet.named("Achi"), [ada, Player.named("Random")], 2)])
    archive()
    with pytest.raises(Refusal, match=WHY):
        lifecycle.start(cup)
    command("ai", "create", "Bob")
    with pytest.raises(Refusal, match=WHY):
        command("ai", "study", "Bob", "--tournament", "Cup")
    assert not Match.objects.exists()
