"""Stage 1: cut text into blocks and sentences."""
