"""The lock, the machines and Pythons that are refused, and the tests' own needs."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from redscience import cli, support
from tests.processes import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHONS = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30)))


def listed(file):
    return [Requirement(text) for line in (ROOT / file).read_text().splitlines() if (text := line.split("#")[0])]


@pytest.mark.parametrize("python", PYTHONS)
def test_the_lock_satisfies_every_requirement(python):
    machine, locked = {"python_version": python, "python_full_version": f"{python}.0"}, {}
    for each in listed("requirements-lock.txt"):
        [pin] = each.specifier
        assert (pin.operator, each.url) == ("==", None)
        if not each.marker or each.marker.evaluate(machine):
            locked[canonicalize_name(each.name)] = pin.version
    extras = [Requirement(text) for extra in PROJECT["optional-dependencies"].values() for text in extra]
    for each in listed("requirements.txt") + extras:
        if not each.marker or each.marker.evaluate(machine):
            assert locked[canonicalize_name(each.name)] in each.specifier, each


def test_the_script_and_ci_claim_the_same_pythons_as_the_package():
    oldest, newest = PYTHONS[0], PYTHONS[-1]
    assert f"OLDEST={oldest} NEWEST={newest}" in (ROOT / ".ci/run").read_text()
    assert re.findall(r"\((3), (\d+)\)", (ROOT / "run").read_text()) == [
        (*each.split("."),) for each in (oldest, newest)
    ]


def test_the_script_refuses_a_python_that_is_too_new(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 99, 0)")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "REDSCIENCE_VENV": str(tmp_path / "venv")}
    done = subprocess.run([ROOT / "run", "install"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, f"redscience needs a Python from 3.11 to {PYTHONS[-1]} on the PATH.\n")


@pytest.fixture
def checkout(tmp_path):
    """A copy of the script, with a `python3` whose `venv` leaves out pip and whose installs are only noted."""
    for name in ("run", "requirements.txt", "requirements-lock.txt", "pyproject.toml", "redscience/support.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/uv").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "bin/python3").write_text(
        f'#!/bin/sh\n[ "$2" != venv ] || set -- "$@" --without-pip\nexec {os.path.realpath(sys.executable)} "$@"\n'
    )
    for program in (tmp_path / "bin").iterdir():
        program.chmod(0o755)
    (tmp_path / "pip.py").write_text(
        "import sys, time\n"
        "if '--editable' in sys.argv:\n"
        "    time.sleep(0.3)\n"
        f"    print(sys.prefix, file=open({str(tmp_path / 'installs')!r}, 'a'))\n"
    )
    return tmp_path


def start_install(checkout, **variables):
    environment = {"PATH": f"{checkout}/bin:/usr/bin:/bin", "PYTHONPATH": str(checkout)} | variables
    return subprocess.Popen([checkout / "run", "install"], env=environment, stderr=subprocess.PIPE, text=True)


def test_first_runs_at_once_install_once(checkout):
    for process in [start_install(checkout) for _ in range(3)]:
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
    assert (checkout / "installs").read_text() == f"{checkout}/.venv\n"


def test_a_folder_that_is_no_longer_a_virtual_environment_is_made_again(checkout):
    start_install(checkout).communicate()
    (checkout / ".venv/pyvenv.cfg").unlink()
    start_install(checkout).communicate()
    assert (checkout / "installs").read_text() == f"{checkout}/.venv\n" * 2


def test_someones_own_folder_is_not_emptied_to_make_the_environment(checkout):
    process = start_install(checkout, REDSCIENCE_VENV=str(checkout / "redscience"))
    assert "a virtual environment or an empty folder" in process.communicate()[1]
    assert (checkout / "redscience/support.py").exists() and not (checkout / "installs").exists()


def test_git_ignores_backups_rosters_and_gradebooks(tmp_path):
    private = ["site.backup", "class.csv", "Class List.xlsx", "docs/grades.csv", "sign-in-links.csv", ".env"]
    shutil.copy(ROOT / ".gitignore", tmp_path)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    done = subprocess.run(["git", "check-ignore", *private, "README.md"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == private


def test_the_image_is_given_only_what_the_package_is_built_from():
    first, *others = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {*wheel["packages"], *wheel["force-include"], PROJECT["readme"]}
    needed |= {"pyproject.toml", "requirements.txt", "requirements-lock.txt"}
    assert first == "*" and {line[1:] for line in others if line.startswith("!")} == needed


@pytest.mark.parametrize(
    ("system", "machine", "version", "fits"),
    [
        ("Linux", "x86_64", "2.36", True),
        ("Linux", "aarch64", "2.28", True),
        ("Linux", "x86_64", "2.17", False),
        ("Linux", "x86_64", "", False),  # Alpine
        ("Linux", "armv7l", "2.36", False),
        ("Darwin", "arm64", "14.5", True),
        ("Darwin", "arm64", "11.7", False),
        ("Darwin", "x86_64", "14.5", False),
        ("FreeBSD", "amd64", "", False),
    ],
)
def test_a_platform_without_numbas_wheels_is_refused(monkeypatch, system, machine, version, fits):
    found = {"system": system, "machine": machine, "libc_ver": (version and "glibc", version), "mac_ver": (version,)}
    for name, value in found.items():
        monkeypatch.setattr(support.platform, name, lambda value=value: value)
    problem = support.platform_problem()
    assert problem is None if fits else "Numba" in problem and machine in problem


def test_every_command_refuses_an_old_sqlite(monkeypatch):
    monkeypatch.setattr(support.sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sys, "argv", ["redscience", "prepare"])
    with pytest.raises(SystemExit, match=r"needs SQLite 3\.35 or newer, and this Python has 3\.34\.1"):
        cli.main()


@pytest.mark.parametrize(("ci", "status", "words"), [("", 0, "BROWSER TESTS SKIPPED"), ("true", 1, "no test may be")])
def test_without_chromium_browser_tests_skip_loudly_except_in_ci(tmp_path, ci, status, words):
    environment = os.environ | {"PATH": str(tmp_path), "CI": ci, "TEST_DATABASE_URL": ""}
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "tests/browser/test_main_job.py"]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == status and words in done.stdout, done.stdout
