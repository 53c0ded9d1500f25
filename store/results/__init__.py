"""The SQL behind evaluations and exports."""
