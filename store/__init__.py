"""One SQLite file: its schema, all SQL, and the workflows that a screen and its command share."""
