"""Experiments that are particular to one game: the Fowl Play lab, and series between the bots of Azul."""
