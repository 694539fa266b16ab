import threading
import time
from concurrent.futures import ThreadPoolExecutor

from redscience.server import request_queue


def test_quick_requests_never_overlap_even_if_one_fails(monkeypatch):
    monkeypatch.setattr(request_queue, "PATIENCE_SECONDS", 60)
    steps = []

    def application(number, _):
        steps.append(number)
        time.sleep(0.001)
        steps.append(number)
        return 1 / number

    admit = request_queue.RequestQueue(application)
    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(admit, number, None) for number in range(40)]
    assert steps[::2] == steps[1::2] and len(steps) == 80
    assert [bool(answer.exception()) for answer in answers] == [True] + [False] * 39


def test_slow_requests_go_on_side_by_side():
    all_inside = threading.Barrier(3, timeout=30)
    admit = request_queue.RequestQueue(lambda *_: all_inside.wait())
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(admit, range(3), range(3))) == [0, 1, 2]
