"""Settings, URLs, the Celery app, the command line and `serve`. All of it is private; the commands are public."""

import gc
import os

__all__: list[str] = []

# One thread a process, set before NumPy loads: we scale by processes, and sums then come out the same everywhere.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_variable, "1")
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "redscience.settings")
gc.set_threshold(10_000)  # at Python's 700, looking for garbage is a fifth of the time that loading the libraries takes
