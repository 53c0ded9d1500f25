"""Concepts, their descendants, and finding them in text."""
