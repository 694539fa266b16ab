"""Benchmarks that take minutes, most of them of strength. They run only by name."""
