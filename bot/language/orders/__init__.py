"""Stage 3: build orders."""
