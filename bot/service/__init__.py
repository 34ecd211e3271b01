"""The only place that joins mail, language, game, reports and store."""
