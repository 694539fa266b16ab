"""From a checked file to machine code, in which every index, stored value and loop is checked."""
