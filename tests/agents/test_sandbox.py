"""The sandbox's guards, tried only against files and a listener that the tests set up."""

import json
import os
import shutil
import socket
import stat
import zipfile

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from common.errors import Refusal
from games.models import RuleSet
from players.agents import archives, bundles, sandbox, versions
from players.models import Player, SiteSettings
from tests.agents.writing import add, sandboxed, source, zipped
from tests.helpers import drain, plan, run
from tests.pages import Browser
from tournaments.models import Contest, Match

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


@pytest.fixture(params=["this host's", "before 0.7"])
def bubblewrap(request, tmp_path, monkeypatch):
    """The older is stood in for by the host's, less the option that it lacks."""
    if request.param == "before 0.7":
        (program := tmp_path / "bwrap").write_text(
            '#!/bin/sh\ncase " $* " in *" --size "*) exit 1 ;; " --help ") exit 0 ;; esac\n'
            f'exec {shutil.which("bwrap")} "$@"\n'
        )
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert sandbox.problem() is None


@sandboxed
def test_an_agent_reaches_nothing_but_its_own(db, tmp_path, monkeypatch, bubblewrap):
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


FILLS = """
if len(position.history) < 2:
    assert open("/tmp/from-loading").read() == "kept" and not os.path.exists("/tmp/hoard")
    os.mkdir("/tmp/hoard")
    self.file = open("/tmp/hoard/file", "wb", buffering=0)
    assert self.file.write(bytes(40 << 20)) == 40 << 20
    {}
"""


@sandboxed
@pytest.mark.parametrize(
    ("then", "forfeits"),
    [
        ("pass", 0),
        ("os.remove(self.file.name), os.rmdir('/tmp/hoard'), setattr(os, 'still_open', self.file)", 0),
        ("os.chmod('/tmp/hoard', 0)", 0),
        ("print('filling'), open('/tmp/more', 'wb').write(bytes(40 << 20))", 2),
    ],
)
def test_each_match_starts_without_the_last_ones_temporary_files(db, then, forfeits):
    version = add("Hoarder", FILLS.format(then), top="with open('/tmp/from-loading', 'x') as file: file.write('kept')")
    run(plan("Tic-Tac-Toe", "Hoarder", "Random", matches=2))
    assert Match.objects.exclude(ending="rules").count() == forfeits, versions.log_of(version)
    assert versions.log_of(version).count("filling\n") == forfeits


def test_without_a_sandbox_a_contest_is_refused_unless_the_flag_allows_it(command, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "problem", lambda: "bubblewrap is not installed")
    (folder := tmp_path / "class").mkdir()
    (folder / "ann.py").write_text(source(top=f"open({str(tmp_path / 'ran')!r}, 'w').close()"))
    arguments = "contest", "Tic-Tac-Toe", folder, "--against", "Random", "-n", 2, "--json"
    with pytest.raises((Refusal, CommandError), match=r"(?s)not installed.*--allow-unsandboxed"):
        command(*arguments)
    hand_in = versions.store(bundles.from_path(str(folder / "ann.py")), "ann.py", uploaded=False)
    with pytest.raises(Refusal, match="only in the sandbox"):  # as when a worker takes over a command's final
        versions.policy_of(hand_in, RuleSet.named("Tic-Tac-Toe")).check()
    assert not (tmp_path / "ran").exists() and not Contest.objects.exists()
    assert command(*arguments, "--allow-unsandboxed")["standings"][0]["rank"] == 1
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("programs", "container", "apparmor", "words"),
    [
        (["apt"], False, "1", "sudo apt install bubblewrap"),
        (["dnf"], False, "0", "sudo dnf install bubblewrap"),
        (["bwrap"], True, "1", "--security-opt seccomp=unconfined"),
        (["bwrap"], False, "1", "apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"),
        (["bwrap"], False, "0", "user.max_user_namespaces"),
    ],
)
def test_the_way_to_get_a_sandbox_suits_the_system(programs, container, apparmor, words, tmp_path, monkeypatch):
    (tmp_path / "restricts").write_text(f"{apparmor}\n")
    monkeypatch.setattr(sandbox.limits, "can_filter", lambda: True)
    monkeypatch.setattr(shutil, "which", lambda program: program in programs)
    monkeypatch.setattr(sandbox, "_APPARMOR_RESTRICTS", tmp_path / "restricts")
    monkeypatch.setattr(sandbox, "_SIGNS_OF_A_CONTAINER", [tmp_path] if container else [])
    assert words in sandbox.remedy()


@sandboxed
def test_an_upload_that_cannot_start_is_told_why(cast):
    SiteSettings.objects.create(pk=1, agent_uploads=True)
    owner = Browser(cast["owner"])

    def upload(text):
        owner.open("/new-agent/")
        return owner.press("Upload", name="Mine", file=SimpleUploadedFile("mine.py", text.encode())).text

    assert "Line 2 has a syntax error: expected" in upload("import os\ndef choose()\n")
    assert not Player.find("Mine")
    assert "has not been tried yet" in upload(source(top="import no_such_library"))
    assert owner.get("/players/Mine/versions/?polling").status_code == 204
    drain()
    assert owner.get("/players/Mine/versions/?polling")["HX-Refresh"]
    assert "does not start, so it would lose" in (text := owner.open("/players/Mine/versions/").text)
    assert "no_such_library" in text and "no_such_library" not in Browser().open("/players/Mine/versions/").text
    owner.press("Upload", file=SimpleUploadedFile("mine.py", source().encode()))
    drain()
    assert "does not start" not in owner.open("/players/Mine/versions/").text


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
        ({f"{number}.txt": "" for number in range(archives.FOR_AN_AGENT.files)}, "more than 2,000 files"),
    ],
)
def test_a_bad_zip_is_refused_before_anything_is_written(files, words, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "FOR_AN_AGENT", archives.FOR_AN_AGENT._replace(unpacked_bytes=1 << 20))
    data = zipped({"agent.py": source()} | files)
    for attempt in (lambda: bundles.from_file("mine.zip", data), lambda: archives.unpack(data, tmp_path / "agent")):
        with pytest.raises(Refusal, match=words):
            attempt()
    assert not [*tmp_path.iterdir()]


def test_a_zip_that_understates_a_size_is_not_read_past_it(tmp_path):
    data = zipped({"agent.py": bytes(5_000_000)}).replace((5_000_000).to_bytes(4, "little"), (99).to_bytes(4, "little"))
    with pytest.raises(Refusal, match="damaged"):
        archives.unpack(data, tmp_path)
    assert (tmp_path / "agent.py").stat().st_size <= 99
