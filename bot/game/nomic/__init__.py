"""Nomic: the clock, proposals, Posts, Elections and judgments."""
