"""What the bot sends and publishes: receipts, list posts, alerts and the site."""
