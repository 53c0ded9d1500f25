"""Screening a chart against criteria: summarize, then decide."""
