"""The Celery app. Its one task carries no data: it tells a worker to look in the database."""

import logging
import os
import ssl
from typing import Any
from urllib.parse import urlsplit

from celery import Celery
from django.conf import settings
from django.db import close_old_connections

from common import interrupts, jobs, outages
from common.errors import Refusal
from common.jobs import heartbeats, runner
from redscience.environment import REDIS_TIMEOUTS

QUEUE = "redscience"
ENOUGH_RINGS = 64  # more than this would wake nobody new

log = logging.getLogger(__name__)

app = Celery("redscience")
app.conf.update(
    task_default_queue=QUEUE,
    task_ignore_result=True,
    task_acks_late=True,
    task_reject_on_worker_lost=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(broker_url=settings.REDIS_URL, broker_transport_options=REDIS_TIMEOUTS)
    if urlsplit(settings.REDIS_URL).scheme == "rediss":  # left to itself, Kombu checks nothing
        app.conf.update(broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True})
else:
    app.conf.update(
        broker_url="memory://localhost",  # Celery wants a URL, but the transport below is the one in use
        broker_transport="redscience.server.transport:Transport",
        broker_transport_options={"folder": str(settings.HOME / "queue")},
    )


@app.task(name="redscience.work")
def work() -> None:
    try:
        with interrupts.unmasked():
            close_old_connections()
            while runner.run_slice():
                pass
    except Refusal as refusal:  # the sweep rings again
        log.error("Work waits. %s", refusal)
    except SystemExit:  # told to stop, and the lease is released; Celery would take it for a crash
        try:
            heartbeats.sign_off()
        finally:
            os._exit(0)


def connect_doorbell() -> None:
    """From now on, wake the workers whenever this process commits new work."""
    jobs.doorbell.connect(_on_new_work)


def _on_new_work(**_: Any) -> None:
    outages.attempt(_ring)  # if it fails, the work is safe in the database, and the next sweep finds it


def _ring() -> None:
    with app.producer_pool.acquire(block=True) as producer:
        broker: Any = producer.connection
        broker.ensure_connection(max_retries=0)
        if broker.default_channel.queue_declare(QUEUE, durable=True).message_count < ENOUGH_RINGS:
            work.apply_async(producer=producer)
