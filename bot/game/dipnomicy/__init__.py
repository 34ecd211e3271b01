"""Dipnomicy: secret submissions and turns."""
