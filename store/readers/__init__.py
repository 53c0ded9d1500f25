"""Files in: each row becomes a record or a rejection with its line and cause."""
