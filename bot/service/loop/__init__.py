"""Fetch, handle, pass deadlines and send."""
