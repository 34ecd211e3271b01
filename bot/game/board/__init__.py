"""The map, orders and adjudication."""
