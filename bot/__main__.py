"""`python -m bot` is `spoonbot`."""

from bot.cli import main

main()
