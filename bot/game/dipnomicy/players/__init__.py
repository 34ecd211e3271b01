"""Who holds each country: joining, absence, leaving, and ending by consent."""
