"""The sandbox's guards, tried only against files and a listener that the tests set up."""

import json
import socket
import stat
import zipfile

import pytest
from django.conf import settings

from common.errors import Refusal
from games.models import RuleSet
from players.agents import bundles, sandbox, versions
from tests.agents.writing import add, sandboxed, source, zipped

PROBE = """
import json, os, socket
def succeeds(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True
found = {{"reads " + path: succeeds(lambda: open(path).read()) for path in {reads!r}}}
found |= {{"writes " + path: succeeds(lambda: open(path, "w").close()) for path in {writes!r}}}
found["connects"] = succeeds(lambda: socket.create_connection(("127.0.0.1", {port}), 2))
found["has the environment"] = "A_TEST_SECRET" in os.environ
found["sees other processes"] = sum(name.isdecimal() for name in os.listdir("/proc")) > 2
found["fills its folder"] = succeeds(lambda: [open(f"/tmp/{{n}}", "wb").write(bytes(40 << 20)) for n in range(2)])
print(json.dumps(sorted(key for key, value in found.items() if value)))
"""


@sandboxed
def test_an_agent_reaches_nothing_but_its_own(db, tmp_path, monkeypatch):
    monkeypatch.setenv("A_TEST_SECRET", "1")
    game = RuleSet.named("Tic-Tac-Toe")
    versions.policy_of(add("Neighbour"), game).check()
    [neighbour] = settings.HOME.glob("agents/*/agent/agent.py")
    (outside := tmp_path / "outside.txt").write_text("mine")
    (in_home := settings.HOME / "a-test-file").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reads = ["agent.py", *map(str, (neighbour, outside, in_home))]
        writes = ["/tmp/own", "agent.py", "new.txt", *map(str, (outside, in_home))]
        spy = add("Spy", top=PROBE.format(reads=reads, writes=writes, port=listener.getsockname()[1]))
        versions.policy_of(spy, game).check()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert json.loads(versions.log_of(spy)) == ["reads agent.py", "writes /tmp/own"]
    assert outside.read_text() == in_home.read_text() == "mine"


@sandboxed
def test_a_data_folder_among_the_libraries_is_hidden_too(db, tmp_path, monkeypatch, settings):
    (home := tmp_path / "site-packages" / "data").mkdir(parents=True)
    for folder in (home, home.parent):
        (folder / "file").touch()
    settings.HOME, libraries = home, sandbox._libraries()
    monkeypatch.setattr(sandbox, "_libraries", lambda: [*libraries, home.parent])
    spy = add("Spy", top=f"print(os.listdir({str(home)!r}), os.path.exists({str(home.parent / 'file')!r}))")
    versions.policy_of(spy, RuleSet.named("Tic-Tac-Toe")).check()
    assert versions.log_of(spy) == "[] True\n"


def link():
    member = zipfile.ZipInfo("link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../escaped.py": ""}, "outside"),
        ({"a/../../escaped.py": ""}, "outside"),
        ({"..\\escaped.py": ""}, "outside"),
        ({"/escaped.py": ""}, "outside"),
        ({link(): ".."}, "is a link"),
        ({"a": "", "a/b": ""}, "a file and a folder"),
        ({"zeros": bytes(2 << 20)}, "larger than 1 MB"),
        ({f"{number}.txt": "" for number in range(bundles.MAX_FILES)}, "more than 2,000 files"),
    ],
)
def test_a_bad_zip_is_refused_before_anything_is_written(files, words, tmp_path, monkeypatch):
    monkeypatch.setattr(bundles, "MAX_UNPACKED_BYTES", 1 << 20)
    data = zipped({"agent.py": source()} | files)
    for attempt in (lambda: bundles.from_file("mine.zip", data), lambda: bundles.unpack(data, tmp_path / "agent")):
        with pytest.raises(Refusal, match=words):
            attempt()
    assert not [*tmp_path.iterdir()]


def test_a_zip_that_understates_a_size_is_not_read_past_it(tmp_path):
    data = zipped({"agent.py": bytes(5_000_000)}).replace((5_000_000).to_bytes(4, "little"), (99).to_bytes(4, "little"))
    with pytest.raises(Refusal, match="damaged"):
        bundles.unpack(data, tmp_path)
    assert (tmp_path / "agent.py").stat().st_size <= 99
