import pytest

from curriculum.acceptance import plan
from players.models import Player
from tournaments.models import Set
from tournaments.running import round_robins


@pytest.mark.slow
def test_the_plan_runs_and_reports(command, tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "COACHED", {"Tic-Tac-Toe": 2_000, "Tapatan": 2_000})
    monkeypatch.setattr(round_robins, "MATCHES", 4)
    monkeypatch.setattr("curriculum.evaluation.strength.AGAINST_RANDOM", 12)
    Set.objects.filter(tournament__name="Random 3on5sq 500").update(planned=8)
    command("acceptance", tmp_path / "new", "--quick")
    report = (tmp_path / "new" / "index.html").read_text()
    assert Player.objects.filter(name__startswith="Trial1-").count() == 7 + 7 + 2 + 2
    assert report.count("<polyline") > 40 and report.count(">holds<") == 3
    assert "Passive Aggressive II" in report and "/static/" not in report
