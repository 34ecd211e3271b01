"""Resolving a phase, reviewing its report, and rolling it back."""
