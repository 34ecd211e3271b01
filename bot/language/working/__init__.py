"""Working rules: a rule's text to typed provisions, and players' use of the actions in them."""
