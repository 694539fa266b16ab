import html
import re

import pytest

from common.errors import Refusal
from games.models import save_rule_set
from tests.agents.writing import sandboxed, source
from tests.contests.classroom import Classroom
from tests.helpers import drain
from tournaments.models import ContestMatch

pytestmark = pytest.mark.django_db


def positions_in(page):
    for line in re.findall(r"<code>(.*?)</code>", page):
        exec(html.unescape(line), names := {})
        yield names["position"]


def test_a_student_reads_why_their_entry_lost_and_nobody_else_can(cast):
    room = Classroom(cast["owner"], references="Perfect", pair=10)
    annika, bodil = room.entered("Annika", "Bodil")
    drain()
    annika.open(room.address)
    address = annika.press("Find its mistakes").address
    drain()
    page = annika.get(address)
    assert page.context["habits"] and "All of this is proved" in page.text
    shown = [each for _, positions in page.context["sorts"] for each in positions]
    for each, position in zip(shown, positions_in(page.text), strict=True):
        assert {each["played"], each["better"]} <= {*position.moves} and position.history
    assert bodil.get(address).status_code == 403

    lost = ContestMatch.objects.filter(entry=page.context["entry"], outcome=0).first()
    annika.open(lost.get_absolute_url())
    review = annika.press("Review the match").address
    drain()
    assert "into a loss" in annika.get(review).text and bodil.get(review).status_code == 403


@sandboxed
def test_each_student_gets_a_page_to_send(command, tmp_path):
    save_rule_set("Short", "fowl", {"goal": 12, "chickens": 10, "wolves": 3})
    (hand_ins := tmp_path / "in").mkdir()
    timid = "class Timid(FowlPlayPlayer):\n    def will_draw(self, i, j, k, w, c):\n        return False\n"
    (hand_ins / "ann.py").write_text(f"from games import FowlPlayPlayer\n{timid}")
    (hand_ins / "bo.py").write_text(source(top="1 / 0"))
    with pytest.raises(Refusal, match="among the hand-ins"):
        command("contest", "Short", hand_ins, "--feedback", hand_ins / "out")
    command("contest", "Short", hand_ins, "--against", "Optimal", "-n", 6, "--feedback", tmp_path / "out")
    ann, bo = ((tmp_path / "out" / name).read_text() for name in ("ann.html", "bo.html"))
    assert "plays hold where draw is better" in ann and "plays draw where" not in ann
    assert "Exact chance against Optimal" in ann and not re.search(r"\bbo\b|href=", ann)
    assert sorted(next(positions_in(ann)).moves) == ["draw", "hold"]
    assert "It did not load" in bo and "ZeroDivisionError" in bo
