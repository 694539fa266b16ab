"""The most that a series may be asked for."""

MAX_MATCHES = 10_000_000
MAX_OPENING = 100
