"""Bytes to a Letter, and back."""
