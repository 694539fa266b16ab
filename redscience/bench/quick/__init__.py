"""Benchmarks of speed, which all run unless one is named."""
