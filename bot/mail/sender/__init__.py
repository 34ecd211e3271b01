"""Who wrote a message, through which list, and with what proof."""
