"""Trials: their criteria, and what the answers mean for a patient."""
