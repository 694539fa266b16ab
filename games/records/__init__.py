"""Read matches that were recorded elsewhere: split a file into records, read each one, and find its game."""
