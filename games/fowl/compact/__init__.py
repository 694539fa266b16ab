"""Compact players: approximations of optimal play, in few enough bytes for a microcontroller."""
