"""The spoonbot command."""
