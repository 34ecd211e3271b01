"""Working rules as they are stored: the typed tree, what it defines, and what it keeps track of."""
