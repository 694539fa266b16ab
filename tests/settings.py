"""The real settings, on a data folder and a database of this process's own."""

import atexit
import os
import shutil
import tempfile

from redscience import process
from tests import services

process.configure()
os.environ["REDSCIENCE_HOME"] = tempfile.mkdtemp(prefix="redscience-tests-")
atexit.register(shutil.rmtree, os.environ["REDSCIENCE_HOME"], ignore_errors=True)
os.environ["REPORT_SECONDS"] = "2"
for variable in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "REDSCIENCE_URL", "ALLOWED_HOSTS", "LOG_LEVEL"):
    os.environ.pop(variable, None)  # never a real site's
if services.POSTGRES:
    os.environ |= {"DATABASE_URL": services.POSTGRES, "REDSCIENCE_URL": "http://127.0.0.1:8000"}  # without HTTPS

from redscience.settings import *  # noqa: E402, F403
from redscience.settings import DATABASES, HOME  # noqa: E402

for variable in ("DATABASE_URL", "REDSCIENCE_URL"):
    os.environ.pop(variable, None)  # the processes that tests start get their own
if services.POSTGRES:
    DATABASES["default"]["TEST"] = {"NAME": f"redscience_test_{os.getpid()}"}
else:
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}  # in a file, as a laptop has it
