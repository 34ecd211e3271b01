"""Stage 3: build votes and rankings."""
