"""Every game's picture."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

from games import registry
from games.line import picture
from games.models import RuleSet, save_rule_set
from tests.games.strategies import line_rules
from tests.processes import ROOT


@pytest.mark.django_db
def test_each_game_in_the_list_has_a_picture_of_its_own_that_may_be_cached(client):
    save_rule_set("Doughnut", "line", {"sides": [4, 3], "locked": ["2,2"]})
    pages = client.get("/games/").text + client.get("/games/?page=2").text
    pictures = [client.get(address) for address in {*re.findall(r'src="(/game-pictures/[^"]+)', pages)}]
    assert len({each.content for each in pictures}) == RuleSet.objects.count()
    for each in pictures:
        assert ElementTree.fromstring(each.content).tag == "{http://www.w3.org/2000/svg}svg"
        assert each["Content-Type"] == "image/svg+xml" and "max-age=604800" in each["Cache-Control"]


def test_drawing_them_does_not_load_numba():
    code = "for each in r.stock_records().values(): r.picture(r.read_rules(*each))\nprint('numba' in sys.modules)"
    drawn = subprocess.check_output([sys.executable, "-c", f"import sys, games.registry as r\n{code}"], cwd=ROOT)
    assert drawn.strip() == b"False"


@settings(max_examples=60)
@given(line_rules())
def test_a_line_games_picture_keeps_to_its_rules(rules):
    pieces, line = picture.sample(rules)
    assert dict(rules.placed).items() <= pieces.items() and pieces.keys().isdisjoint(rules.locked)
    new = [colour for space, colour in pieces.items() if space not in dict(rules.placed)]
    assert all(new.count(colour) <= count for colour, count in enumerate(rules.reserve))
    assert not line or any({*line} >= {*each} for each in rules.grid.windows(rules.line, rules.diagonals))
    assert ElementTree.fromstring(registry.picture(rules)).get("viewBox")


def test_fowl_plays_picture_has_its_deck_and_goal():
    drawn = registry.picture(registry.read_rules("fowl", {"goal": 20, "chickens": 12, "wolves": 3}))
    assert {*ElementTree.fromstring(drawn).itertext()} == {"20", "×12", "×3"}
