"""Stage 4: judge whether each statement is meant."""
