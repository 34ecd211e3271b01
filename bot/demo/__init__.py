"""Scripted players, playing by real mail on loopback."""
