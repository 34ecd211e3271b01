"""Carrying out changes to the rules, and saying what they do to the working sentences."""
