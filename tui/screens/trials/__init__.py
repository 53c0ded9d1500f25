"""Screening patients for a trial."""
