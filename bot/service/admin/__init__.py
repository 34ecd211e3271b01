"""The operator's work: set-up, checks, health, verify, export and import."""
