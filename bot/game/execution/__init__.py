"""Carrying out working rules: what sets a sentence off, and the events that it leads to."""
