"""What players send in secret during a turn."""
