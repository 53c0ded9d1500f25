"""Variables: picking a number, a category, a date or a list among a chart's Facts."""
