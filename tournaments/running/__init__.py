"""Tournaments from plan to finish: planning, the jobs that run them, and their waves."""
