"""Labelling cases, alone or with a second reviewer."""
