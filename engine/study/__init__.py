"""A study's cohorts, variables and statistics."""
