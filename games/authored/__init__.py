"""Games that are written as one Python file. docs/game-files.md is the guide, and describes the language.

`language` reads and checks a file, and `translation` makes machine code of it. `showing` draws a position, and
`learning` describes one to an AI, both from the file's fields. `family` registers it all.

This module stays empty, so that a game file can import its names quickly.
"""
