"""Finding the agents among a hand-in's files, and opening its archives."""

import contextlib
import io
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import Refusal
from players.agents import archives, bundles, finding
from tests.agents.writing import source, tarred, zipped

AGENT = source()
KAGGLE = "def act(observation, configuration):\n    return observation.board.index(0)\n"
HELPER = "def pick(moves):\n    return moves[0]\n"
HEN = "class {}({}):\n    def will_draw(self, i, j, k, w, c):\n        return self.limit > k\n"
FOWL = "from games import FowlPlayPlayer\n"


def found_in(files):
    return finding.agents_in({name: each.encode() if isinstance(each, str) else each for name, each in files.items()})


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"hw4.py": AGENT, "report.pdf": "%PDF"}, ["hw4.py"]),
        ({"main.py": "import player\nprint(1)", "player.py": AGENT, "utils.py": HELPER}, ["player.py"]),
        ({"src/Bot.PY": AGENT.replace("\n", "\r\n").encode("utf-16"), "train.py": HELPER}, ["src/Bot.PY"]),
        ({"bot.py.txt": AGENT, "notes.txt": "Done."}, ["bot.py"]),
        (
            {"bot.py": AGENT.replace("import Agent", "import Agent as A").replace("(Agent)", "(A)"), "b.py": ""},
            ["bot.py"],
        ),
        ({"hw.zip": zipped({"hw/in.tar.gz": tarred({"./main.py": KAGGLE, "./b.py": HELPER})})}, ["main.py"]),
        ({"a.zip": zipped({"agent.py": AGENT}), "b.tgz": tarred({"k.py": KAGGLE})}, ["a.zip/agent.py", "b.tgz/k.py"]),
        (
            {
                "net.py": FOWL + HEN.format("Net", "FowlPlayPlayer"),
                "tree.py": FOWL + HEN.format("Tree", "FowlPlayPlayer"),
            },
            ["net.py", "tree.py"],
        ),
        (
            {"both.py": FOWL + HEN.format("Net", "FowlPlayPlayer") + HEN.format("Tree", "Net")},
            ["both.py:Net", "both.py:Tree"],
        ),
        (
            {
                "base.py": FOWL + HEN.format("Base", "FowlPlayPlayer"),
                "hen.py": "from base import Base\nclass Hen(Base):\n    limit = 3",
            },
            ["hen.py"],
        ),
        (
            {"mine.py": "import search\n" + KAGGLE, "search.py": "def score(obs, config):\n    return obs.mark"},
            ["mine.py"],
        ),
        ({"main.py": "from brain import agent", "brain.py": KAGGLE.replace("act", "agent")}, ["main.py"]),
        ({"broken.py": AGENT + "def (", "utils.py": HELPER}, ["broken.py"]),
        ({"big.py": f"TABLE = {[0] * 100_000}\n{AGENT}", "utils.py": HELPER}, ["big.py"]),
        ({"run": "#!/bin/sh\npython3 bot.py", "bot.py": HELPER}, ["run"]),
        ({"a.py": AGENT, "data.zip": zipped({"make.py": HELPER}), "bad.zip": b"PK\3\4"}, ["a.py"]),
        ({"hw.zip": zipped({"a.py": AGENT, "venv/pyvenv.cfg": "", "venv/lib/b.py": AGENT})}, ["a.py"]),
    ],
)
def test_each_agent_is_found(files, names):
    found = found_in(files)
    assert [each.name for each in found] == names
    assert all(each.bundle.command or bundles.python_source(each.bundle, 10**6) for each in found)


def test_reports_are_no_part_of_an_agent_but_its_data_is():
    reading = source(top="open('w.txt')")
    [found] = found_in({"code/a.py": reading, "code/w.txt": "1 2", "report.pdf": "%PDF", "README.md": "Mine"})
    assert ([*bundles.files_of(found.bundle)], found.size) == (["a.py", "w.txt"], len(reading) + 3)
    assert found.bundle.entry == "a.py:Mine"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "no files"),
        ({"report.pdf": ""}, 'only "report.pdf"'),
        ({"hw.ipynb": "{}"}, "notebook"),
        ({"hw.rar": "Rar!"}, "Only .zip and .tar.gz"),
        ({"a.py": HELPER, "b.py": HELPER}, "None of the Python files"),
        ({"hw.zip": zipped({"a.py": AGENT})[:-30]}, "damaged"),
        ({"hw.tar.gz": tarred({"../a.py": AGENT})}, "outside"),
        ({"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({"a.py": AGENT})})})})}, "within 3"),
        ({f"{number}.py": AGENT for number in range(9)}, "more than 8 agents"),
    ],
)
def test_a_hand_in_with_no_agent_says_why(files, words):
    with pytest.raises(Refusal, match=words):
        found_in(files)


def test_a_tar_with_a_link_or_too_much_in_it_is_refused():
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w:gz") as archive:
        link = tarfile.TarInfo("main.py")
        link.type, link.linkname = tarfile.SYMTYPE, "other.py"
        archive.addfile(link)
    with pytest.raises(Refusal, match="is a link"):
        archives.files_in(out.getvalue())
    with pytest.raises(Refusal, match="larger than 1 MB, which is the limit for a test"):
        archives.files_in(tarred({"zeros": bytes(3 << 20)}), archives.Limits(10, 1 << 20, "a test"))


def test_names_keep_their_accents_as_a_mac_writes_them():
    data = zipped({"Ire__ne/a.py": ""}).replace(b"Ire__ne", "Ire\N{COMBINING GRAVE ACCENT}ne".encode())
    assert [*archives.files_in(data)] == ["Irène/a.py"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from([zipped, tarred]), st.integers(0, 999), st.binary(min_size=1, max_size=4))
def test_a_damaged_archive_is_read_or_refused(packed, place, noise):
    data = packed({"a.py": AGENT, "b.py": HELPER})
    place %= len(data)
    with contextlib.suppress(Refusal):
        assert found_in({"hw.zip": data[:place] + noise + data[place + len(noise) :]})
