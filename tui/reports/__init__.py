"""Figures laid out once, for a screen and its command alike."""
