"""Who is in the game: their names, addresses and agents, and telling one of them a secret."""
