"""Rules, their revisions, amendments, precedence and settings."""
