"""Which lines are the sender's own."""
