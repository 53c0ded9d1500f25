"""Figures laid out for a terminal, once for a screen and its command alike."""
