"""A referee for games played on a mailing list."""
