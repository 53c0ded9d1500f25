"""The SQL of trials and their screenings."""
