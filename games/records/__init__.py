"""Read matches that were recorded elsewhere: split a file into records, and read each one."""
