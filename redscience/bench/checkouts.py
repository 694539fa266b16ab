"""A fresh copy of one commit of the project, with a site and a kernel cache of its own."""

import contextlib
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import psutil

from common.errors import Refusal

ROOT = Path(__file__).parents[2]


class Checkout:
    def __init__(self, commit: str, folder: Path) -> None:
        self.code = folder / "code"
        self.kernels = folder / "kernels"
        for words in (
            ["clone", "--quiet", "--no-checkout", str(ROOT), str(self.code)],
            ["-C", str(self.code), "checkout", "--quiet", "--detach", _resolved(commit)],
        ):
            subprocess.run(["git", *words], check=True)
        self.environment = os.environ | {
            "PYTHONPATH": str(self.code),
            "REDSCIENCE_HOME": str(folder / "home"),
            "NUMBA_CACHE_DIR": str(self.kernels),
        }
        for variable in ("REDSCIENCE_VENV", "PYTHONDONTWRITEBYTECODE"):
            self.environment.pop(variable, None)

    def seconds_to_run(self, *arguments: str) -> float:
        """By the clock, for its own `./run`, which installs it first if need be."""
        started = time.perf_counter()
        self._do(str(self.code / "run"), *arguments)
        return time.perf_counter() - started

    def processor_seconds(self, module: str, *arguments: str) -> float:
        """For one of its modules, with our libraries."""
        before = _childrens_seconds()
        self._do(sys.executable, "-m", module, *arguments)
        return _childrens_seconds() - before

    def wait_until_quiet(self) -> None:
        """An install leaves the compiler at work, which would slow what is measured next."""
        for process in psutil.process_iter(["cmdline"]):
            if any(word.startswith(str(self.code)) for word in process.info["cmdline"] or ()):
                with contextlib.suppress(psutil.Error):
                    while process.status() != psutil.STATUS_ZOMBIE:
                        time.sleep(0.2)

    def _do(self, *command: str) -> None:
        done = subprocess.run(command, cwd=self.code, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise Refusal(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[-3000:]}")


def _resolved(commit: str) -> str:
    words = ["git", "rev-parse", "--verify", "--end-of-options", f"{commit}^{{commit}}"]
    found = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    if found.returncode:
        raise Refusal(f"There is no commit {commit} in {ROOT}.")
    return found.stdout.strip()


def _childrens_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
