"""A Letter's text to typed actions, through grammar/."""
