"""The real settings, on a data folder of this process's own and a database in a file, as a laptop has."""

import atexit
import os
import shutil
import tempfile

os.environ["REDSCIENCE_HOME"] = tempfile.mkdtemp(prefix="redscience-tests-")
atexit.register(shutil.rmtree, os.environ["REDSCIENCE_HOME"], ignore_errors=True)
for variable in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "REDSCIENCE_URL", "ALLOWED_HOSTS"):
    os.environ.pop(variable, None)  # never a real site's

from redscience.settings import *  # noqa: E402, F403
from redscience.settings import DATABASES, HOME  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
