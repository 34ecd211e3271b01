"""The public web site, made from the public view alone."""
