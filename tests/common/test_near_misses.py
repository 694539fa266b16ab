"""A column or a key that is nearly one of ours is refused, by every reader."""

import json

import pytest

from common.errors import Refusal
from curriculum.evaluation import exam_files
from games import registry, rule_files
from games.azul.records import replay_rounds
from games.models import RuleSet
from players import accounts
from players.accounts.roster_files import read_roster
from tournaments.models import Tournament
from tournaments.running.plan_files import read_plan

HEX = {"board": "hexes", "sides": [9, 9], "goal": "connect"}


def plan_with(*titles):
    return f"game,matches,player1,player2,{','.join(titles)}\nAchi,2,Random,Random{',' * len(titles)}\n"


@pytest.mark.parametrize(
    ("meant", "titles"),
    [
        ("opening", ["openings", "Opennig", "opening moves", "random plies"]),
        ("move_time", ["time per move", "move times", "Time", "seconds", "timeout", "time limit (s)"]),
        ("player[34]", ["palyer3", "player 5", "third player", "P3"]),
    ],
)
def test_a_plan_with_a_near_miss_is_refused(meant, titles):
    for title in titles:
        with pytest.raises(Refusal, match=f'is not known. Did you mean "{meant}"'):
            read_plan(plan_with(title))


def test_every_near_miss_is_named_and_other_columns_are_only_warned_of(db):
    with pytest.raises(Refusal, match=r'"openings".*"time per move"'):
        read_plan(plan_with("openings", "time per move"))
    others, warnings = ["notes", "comment", "id", "round", "date", "winner", "name of the opening"], []
    assert read_plan(plan_with("Opening", "Move Time", *others), warnings.append)
    assert len(warnings) == len(others)


@pytest.mark.parametrize("header", ["email,name,roel", "email,nmae,role", "email,Frist name,Last name"])
def test_a_roster_with_a_near_miss_is_refused(header):
    with pytest.raises(Refusal, match="Did you mean"):
        read_roster(f"{header}\nann@example.org,Ann,teacher")


@pytest.mark.parametrize("beside", [{"swap": True}, {"Swap": True}, {"must capture": True}, {"players": 3}])
def test_a_rule_beside_the_rules_is_refused(beside):
    with pytest.raises(Refusal, match="beside"):
        registry.family_and_record({"family": "grid", "rules": HEX} | beside)


def test_every_export_is_read_with_a_remark_beside_it(db):
    for game in RuleSet.objects.all():
        exported = json.loads(rule_files.exported(game)) | {"comment": "mine", "author": "me"}
        assert registry.read_rules(*registry.family_and_record(exported)) == game.rules


def test_an_exam_with_a_near_miss_is_refused():
    position = {"game": "Achi", "moves": [], "values": {}, "source": "mine"}
    assert exam_files.questions(json.dumps(position))
    with pytest.raises(Refusal, match=r'Line 1: The key "Groups" is not known. Did you mean "group"'):
        exam_files.questions(json.dumps(position | {"Groups": "early"}))


def test_an_azul_record_with_a_near_miss_is_refused():
    with pytest.raises(Refusal, match='Did you mean "first"'):
        replay_rounds(registry.stock_game("Azul"), {"rounds": [{"first_player": 1, "factories": [], "moves": []}]})


def test_the_api_refuses_an_unknown_key_at_any_depth(cast, client):
    sets = [{"game": "Achi", "players": ["Random"] * 2, "matches": 2} | more for more in ({}, {"openings": 4})]
    headers = {"Authorization": f"Bearer {accounts.issue_token(cast['trainer'])}"}
    response = client.post("/api/v1/tournaments/", {"name": "Cup", "sets": sets}, "application/json", headers=headers)
    assert response.status_code == 400 and response.json()["detail"].startswith("sets.1.openings: Not one of")
    assert not Tournament.find("Cup")
