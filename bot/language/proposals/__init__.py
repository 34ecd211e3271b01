"""Stage 3: build proposals, and the changes in them."""
