"""Bringing data in, searching it, and keeping it safe."""
