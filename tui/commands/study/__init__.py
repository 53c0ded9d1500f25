"""Cohorts, and the performance-status study."""
