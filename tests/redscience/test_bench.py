import pytest

from common.errors import Refusal
from redscience.bench.figures import Figure, peer


def test_a_figure_is_judged_by_its_ratio_or_else_by_itself():
    assert "3.00 times; target at least 2, met" in str(Figure("moves", 30, "a second", "theirs", 10, 2))
    assert "MISSED" in str(Figure("time", 30, "s", "theirs", 10, 2, at_most=True))
    assert [Figure("score", 48, "%", target=target).met for target in (45, 49, None)] == [True, False, None]
    assert Figure("mistakes", 100 * (84 / 3_000), "%", target=2.8, at_most=True).met


@pytest.mark.slow
def test_a_missing_peer_says_how_to_install_it(command, tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="pip install no_such_peer"):
        peer("no_such_peer")
    (tmp_path / "pyspiel.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with pytest.raises(Refusal, match="pip install open_spiel"):
        command("bench", "--only", "playouts")


def test_an_unknown_benchmark_is_refused(command):
    with pytest.raises(Refusal, match="playouts"):
        command("bench", "--only", "playout")
