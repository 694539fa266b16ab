"""The record of finished matches, and the standings and results that follow from it."""
