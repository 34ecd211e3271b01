"""Stage 2: run grammar/ over a sentence."""
