"""The referee's side: rulings, voiding and held mail."""
