"""Contests for a class: hand-ins, their practice, the final and the gradebook."""
