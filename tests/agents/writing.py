"""Agents for tests. Each that misbehaves stops by itself, soon and at a modest size, even if a guard fails."""

import io
import tarfile
import textwrap
import zipfile

import psutil
import pytest

from players.agents import bundles, sandbox, versions

sandboxed = pytest.mark.skipif(bool(sandbox.problem()), reason=f"there is no sandbox: {sandbox.problem()}")


def source(body="pass", top=""):
    """An agent that runs `body` for each move, and then moves at random."""
    lines = textwrap.indent(textwrap.dedent(body).strip(), " " * 8)
    head = f"import os, sys, time\nfrom games import Agent\n{textwrap.dedent(top)}\nclass Mine(Agent):\n"
    return (
        f"{head}    def choose(self, position, seconds):\n{lines}\n        return self.random.choice(position.moves)\n"
    )


def add(name, body="pass", top=""):
    return versions.add(name, bundles.from_file("mine.py", source(body, top).encode()), "mine.py")


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def launchers(home):
    """The processes of this data folder's sandboxes."""
    found = []
    for process in psutil.process_iter(["cmdline", "cwd"]):
        if any(f"{home}/agents/" in word for word in [*(process.info["cmdline"] or ()), process.info["cwd"] or ""]):
            found.append(process)
    return found


SOON = "end = time.time() + 20\n"
MISBEHAVING = {  # with the cause of its forfeits, and words of the reason
    "loops": (SOON + "while time.time() < end: pass", "time", "processor time"),
    "sleeps": ("time.sleep(20)", "time", "slept"),
    "raises": ("{}['secret']", "crash", "raised KeyError at line 6"),
    "exits": ("os._exit(3)", "crash", "exited, with status 3"),
    "illegal": ("return '9,9'", "illegal", 'played "9,9"'),
    "prints": (SOON + "while time.time() < end: print('x' * 999)", "time", "processor time"),
    "eats": ("self.hoard = bytes(1500 << 20)", "crash", "MB of memory"),
    "forks": ("for _ in range(30):\n    os.fork() or (time.sleep(5), os._exit(0))", "crash", "start a process"),
}
