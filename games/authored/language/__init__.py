"""Reading and checking a game file, with none of it run."""
