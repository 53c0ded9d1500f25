"""Scoring and exporting answers."""
