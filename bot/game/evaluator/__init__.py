"""Reading the game by its working rules: which can run, and what they say. Nothing is changed."""
