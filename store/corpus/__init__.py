"""The SQL of notes, patients and cohorts."""
