"""An AI as one file, to move between sites. docs/training.md describes the format."""
