"""Votes on proposals, and the count of a ballot."""
