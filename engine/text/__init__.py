"""Reading around a term: its sentence, section, assertion, date and value."""
