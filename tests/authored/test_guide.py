"""The guide's examples, as they are printed."""

import doctest
import re
import shlex

import pytest

from games.authored.rules import mistakes_in
from players import accounts
from tests.processes import ROOT

GUIDE = (ROOT / "docs/writing-a-game.md").read_text()
FILES = dict(re.findall(r"```python\n# (\S+\.py)\n(.*?)```", GUIDE, re.DOTALL))


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def test_its_python_and_its_mistake():
    failed, attempted = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(GUIDE, {}, "guide", None, 0))
    assert not failed and attempted >= 7
    [mistake] = mistakes_in(FILES["heap.py"].replace("            if count <= self.stones:\n    ", ""))
    assert str(mistake).partition("\n")[0] in GUIDE


@pytest.mark.slow
def test_its_commands(command, cast, settings):
    settings.REPORT_SECONDS, token, scores = 2, accounts.issue_token(cast["trainer"]), {}
    for line in re.findall(r"^redscience (.*)", GUIDE, re.MULTILINE):
        arguments = shlex.split(line.replace("TOKEN", token))
        if arguments[0] == "match":
            scores[arguments[2]] = command(*arguments, "--workers", 1, "--json")["sets"][0]["players"][0]["score"]
        else:
            assert command(*arguments, *["--workers", 1] * ("train" in arguments))
    assert scores["Perfect"] > 0.95 and scores["Chaser"] > 0.58
