"""What a process of our own sets for itself. A program that only imports `redscience` keeps its own settings."""

import gc
import os


def configure() -> None:
    """Call it before NumPy or Django's settings load."""
    # One thread a process: we scale by processes, and sums then come out the same everywhere.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "redscience.settings")
    gc.set_threshold(10_000)  # at Python's 700, looking for garbage is a fifth of the time that loading libraries takes
