"""Benchmarks of the site's pages under a crowd. Those of the engine are in `redscience.bench`."""
