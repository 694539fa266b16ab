"""Health, jobs, settings and backups."""

import gzip
import importlib
import json
import re
import urllib.request

import pytest
from django.apps import apps

from common.jobs import heartbeats, runner
from common.models import Job
from common.web.tags import shown_state
from redscience import environment
from tests.helpers import drain, plan
from tests.processes import ROOT, Home
from tournaments.models import Match, Tournament
from tournaments.running import lifecycle, steps


def test_health_says_what_is_missing(db, client, settings):
    assert client.get("/health/").json() == {"status": "degraded", "database": True, "queue": True, "workers": 0}
    heartbeats.beat()
    assert client.get("/health/").json()["status"] == "ok"
    settings.REDIS_URL = "unix:///nowhere"
    assert client.get("/health/").json() == {"status": "degraded", "database": True, "queue": False, "workers": 1}


def test_an_admin_cancels_and_retries_a_job_and_nothing_is_lost(cast, client, monkeypatch):
    monkeypatch.setattr(steps, "SLICE_SECONDS", 0)
    cup = plan("Achi", "MCTS-100", "Random", matches=40, name="<Cup>", owner=cast["owner"])
    lifecycle.start(cup, 1)
    while not Match.objects.exists():
        runner.run_slice()
    client.force_login(cast["admin"])
    page = client.post("/jobs/", {"cancel": Job.objects.get(kind="tournament").pk}, follow=True).text
    assert "&lt;Cup&gt;" in page and "Admin cancelled it." in page
    drain()
    assert Match.objects.count() == 16 and "cancelled it" in client.get(cup.get_absolute_url()).text
    client.post("/jobs/", {"retry": Job.objects.get().pk})
    drain()
    assert Match.objects.count() == 40 and not Job.objects.exists()


def test_a_tournament_has_one_row_whose_cancel_stops_its_batches_too(cast, client):
    lifecycle.start(plan("Achi", "MCTS-100", "Random", matches=400, name="Cup"))
    while not Job.objects.filter(kind="batch").exists():
        runner.run_slice()
    client.force_login(cast["admin"])
    [job] = re.findall(r'value="(\d+)" aria-label="Cancel ', page := client.get("/jobs/").text)
    assert ">queued<" in page and "batch" not in page.lower()
    button = {"cancel": job}
    while not Match.objects.exists():
        runner.run_slice()
    page = client.post("/jobs/", button, follow=True).text
    assert ">cancelled<" in page and "failed" not in page and not runner.run_slice()
    assert "already finished or stopped" in client.post("/jobs/", button, follow=True).text


def test_a_failure_is_not_taken_for_a_cancellation_by_its_words(cast, client):
    lifecycle.start(cup := plan("Achi", "Random", "Random", name="Cup"))
    runner.stop(Job.objects.get().pk, "Admin")
    assert shown_state(Tournament.objects.get(pk=cup.pk)) == "cancelled"
    assert client.get(f"/api/v1/tournaments/{cup.pk}/").json()["state"] == "failed"
    runner.retry(Job.objects.get().pk)
    runner._fail(Job.objects.get(), "Eve, an Admin, cancelled it.")
    assert shown_state(Tournament.objects.get(pk=cup.pk)) == "failed"
    migration = importlib.import_module("common.migrations.0003_cancelled_jobs_and_rate_counts")
    migration.mark_cancelled(apps, None)  # as it is stored by an earlier release
    assert shown_state(Tournament.objects.get(pk=cup.pk)) == "cancelled"


@pytest.mark.parametrize(("port", "setting"), [("", "SSL"), (":465", "SSL"), (":587", "TLS")])
def test_smtps_is_tls_from_the_start_except_on_the_ports_for_starttls(monkeypatch, port, setting):
    monkeypatch.setenv("EMAIL_URL", f"smtps://mail.example.org{port}")
    assert [key for key in environment.email() if key.startswith("EMAIL_USE")] == [f"EMAIL_USE_{setting}"]


def test_one_trainers_many_jobs_do_not_starve_anothers(cast):
    for _ in range(12):
        lifecycle.start(plan("Achi", "MCTS-100", "Random", matches=1000, owner=cast["owner"]))
    for _ in range(30):
        runner.run_slice()
    lifecycle.start(small := plan("Achi", "Random", "Random", matches=10, owner=cast["trainer"]))
    for _ in range(6):
        runner.run_slice()
    small.refresh_from_db()
    assert small.state == "finished"


@pytest.mark.parametrize(
    ("variable", "value"),
    [("DATABASE_URL", "mysql://u:secret@h/d"), ("REDIS_URL", "redis://h:port"), ("REDSCIENCE_URL", "example.org")],
)
def test_a_wrong_setting_is_refused_by_name(tmp_path, variable, value):
    home = Home(tmp_path, full=False)
    home.environment[variable] = value
    done = home.forked("prepare")
    assert done.returncode == 1 and done.stderr.startswith(f"{variable} must look like") and "secret" not in done.stderr


@pytest.mark.full
def test_the_full_deployment_passes_djangos_checks_and_insists_on_https_from_afar(trained, tmp_path):
    home = trained.copy(tmp_path / "home")
    assert "no issues" in home.manage("check", "--deploy", "--fail-level", "WARNING")
    home.environment["ALLOWED_HOSTS"] = "club.example.org"
    opener = urllib.request.OpenerDirector()  # it follows no redirect
    opener.add_handler(urllib.request.HTTPHandler())
    with home.running("--port", 0, "--workers", 0, "--no-ready-made") as site:
        address = site.printed(r"http://[\d.:]+") + "/sign-in/"

        def visit(**headers):
            return opener.open(urllib.request.Request(address, headers=headers))

        assert (near := visit()).status == 200 and "Secure" not in near.headers["Set-Cookie"]
        assert visit(Host="club.example.org").headers["Location"] == "https://club.example.org/sign-in/"
        proxied = visit(**{"Host": "club.example.org", "X-Forwarded-Proto": "https"})
        assert "Secure" in proxied.headers["Set-Cookie"] and proxied.headers["Strict-Transport-Security"]


def test_a_bad_backup_is_refused_and_changes_nothing(trained, tmp_path):
    home, file = trained.copy(tmp_path / "home"), tmp_path / "backup"
    home.run("backup", file)
    whole, before = file.read_bytes(), home.query("SELECT count(*) FROM tournaments_seat")
    header, *rest = gzip.decompress(whole).splitlines()
    newer = json.dumps(json.loads(header) | {"migrations": [["games", "9999_next"]]}).encode()
    cases = {"not a redscience backup": b"", "cut short": whole[: len(whole) // 2], "newer": gzip.compress(newer)}
    cases["damaged"] = gzip.compress(b"\n".join([header, *rest[:-9], *rest[-8:]]), 1)
    for words, content in cases.items():
        file.write_bytes(content)
        assert words in home.forked("restore", file, "--replace").stderr
    assert home.query("SELECT count(*) FROM tournaments_seat") == before


def test_a_backup_from_the_first_release_restores_and_its_ai_plays(trained, tmp_path):
    home = Home(tmp_path)
    home.run("restore", ROOT / "tests/redscience/backup-1.gz")
    assert home.run("player", "Ada", "--json")["lessons"] == 1
    assert home.run("match", "Tic-Tac-Toe", "Ada", "Random", "--json")["sets"][0]["players"][0]["wins"] > 60
