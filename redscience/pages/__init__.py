"""Pages that join several apps: the home page, the game factory, and storage."""
