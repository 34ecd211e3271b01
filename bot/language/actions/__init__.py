"""Stage 3: build the actions of players and the referee."""
