"""Benchmarks of the site's pages, alone and under a crowd."""
