"""What a contest's entry got wrong, over many of its matches."""
