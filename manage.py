#!/usr/bin/env python
"""Django's own commands, and all of redscience's."""

from redscience.cli import manage

if __name__ == "__main__":
    manage()
