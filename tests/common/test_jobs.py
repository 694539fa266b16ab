from datetime import timedelta

import pytest
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.jobs import Work, heartbeats, runner
from common.models import Job, Turn, Worker
from tests.helpers import drain


@pytest.fixture
def script(db, monkeypatch):
    """What each test job does with its `Next`, by subject. `script.log` lists the slices in order."""

    class Script(dict):
        log: list

    steps = Script()
    steps.log = []

    def step(lease):
        steps.log.append(lease.subject)
        with lease.commit() as then:
            then.done = not steps.get(lease.subject, lambda then: False)(then)

    monkeypatch.setitem(jobs.KINDS, "test", jobs.Kind("step"))
    monkeypatch.setitem(jobs.KINDS, "idle", jobs.Kind("step", priority=jobs.IDLE))
    monkeypatch.setattr(runner, "import_string", lambda path: step)
    return steps


def waiting_once_for(script, subject, other):
    def step(then):
        del script[subject]
        then.after = [Work("test", other)]
        return True

    script[subject] = step


def test_jobs_take_turns_and_idle_ones_go_last(script):
    script[1] = script[2] = lambda then: len(script.log) < 4
    for work in (Work("idle", 3), Work("test", 1), Work("test", 2)):
        jobs.request(work)
    drain()
    assert script.log == [1, 2, 1, 2, 1, 3]


def test_a_command_runs_what_its_job_waits_for_and_nothing_else(script):
    waiting_once_for(script, 1, 2)
    waiting_once_for(script, 2, 3)
    jobs.request(Work("test", 9))
    jobs.request(Work("test", 1))
    runner.finish(Work("test", 1))
    assert script.log == [1, 2, 3, 2, 1]


def test_a_request_during_the_last_slice_is_not_lost(script):
    script[1] = lambda then: len(script.log) == 1 and jobs.request(Work("test", 1))
    jobs.request(Work("test", 1))
    drain()
    assert script.log == [1, 1]


def test_a_job_that_keeps_failing_stops_with_those_that_wait_for_it(script):
    waiting_once_for(script, 1, 2)
    script[2] = lambda then: 1 / 0
    jobs.request(Work("test", 1))
    with pytest.raises(Refusal, match="ZeroDivisionError"):
        runner.finish(Work("test", 1))
    assert script.log == [1] + [2] * runner.MAX_ATTEMPTS
    assert not jobs.claimable().exists()


def test_a_job_that_keeps_killing_its_worker_stops(script):
    jobs.request(Work("test", 1))
    for _ in range(runner.MAX_ATTEMPTS):
        assert jobs.claim(jobs.claimable()) and not jobs.claim(jobs.claimable())
        assert Job.objects.get().leased_until <= timezone.now() + timedelta(seconds=30)
        Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    drain()
    assert script.log == [] and "died" in Job.objects.get().failure


@pytest.mark.parametrize("cleaning_up_fails", [False, True])
def test_ctrl_c_hands_the_job_back_at_once(script, cleaning_up_fails):
    def interrupt(then):
        try:
            raise KeyboardInterrupt
        finally:
            if cleaning_up_fails:
                raise OSError

    script[1] = interrupt
    jobs.request(Work("test", 1))
    with pytest.raises(KeyboardInterrupt):
        drain()
    assert jobs.claimable().get().attempts == 0


def stopped():
    return sorted(Job.objects.exclude(failure="").values_list("subject", flat=True))


def job_id(subject):
    return jobs.find(Work("test", subject)).pk


@pytest.mark.parametrize("again", [lambda: runner.retry(job_id(3)), lambda: jobs.request(Work("test", 3))])
def test_trying_a_job_again_lets_those_that_stopped_with_it_go_on(script, again):
    waiting_once_for(script, 1, 2)
    waiting_once_for(script, 2, 3)
    script[3] = lambda then: 1 / 0
    jobs.request(Work("test", 1))
    drain()
    assert stopped() == [1, 2, 3]
    del script[3]
    again()
    drain()
    assert script.log[-3:] == [3, 2, 1] and not Job.objects.exists()


def test_a_retry_revives_no_job_that_was_cancelled_itself_or_waits_for_another_that_was(script):
    for subject in range(1, 5):
        jobs.request(Work("test", subject))
    Job.objects.get(subject=1).waits_for.add(job_id(3), job_id(4))
    Job.objects.get(subject=2).waits_for.add(job_id(3))
    for subject in (2, 3, 4):
        runner.stop(job_id(subject), "Admin")
    runner.retry(job_id(3))
    assert stopped() == [1, 2, 4]
    runner.retry(job_id(4))
    assert stopped() == [2]


def test_setting_the_clock_back_holds_up_no_lease_and_no_turn(script):
    tomorrow = timezone.now() + timedelta(days=1)
    script[1] = script[2] = script[3] = lambda then: len(script.log) < 6
    for subject in (1, 2, 3):
        jobs.request(Work("test", subject))
    jobs.claim(jobs.claimable())
    Job.objects.filter(subject=1).update(leased_until=tomorrow, turn=tomorrow)
    Job.objects.filter(subject=3).update(owner=7)
    Turn.objects.create(owner=7, served=tomorrow)
    jobs.forget_future_turns()
    drain()
    assert set(script.log[:4]) == {1, 2, 3}


def test_a_worker_that_died_before_the_clock_was_set_back_is_not_alive(db):
    Worker.objects.create(name="gone:1", seen=timezone.now() + timedelta(hours=1))
    assert not heartbeats.alive().exists()
