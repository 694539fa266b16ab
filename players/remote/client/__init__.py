"""The owner's end of a remote player. It needs no Django, no database and no data folder."""
