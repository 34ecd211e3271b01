"""A proposal before its vote: completing it, trying it, and saying how it was read."""
