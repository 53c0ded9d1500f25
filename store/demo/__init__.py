"""Synthetic charts and labels for the demo."""
