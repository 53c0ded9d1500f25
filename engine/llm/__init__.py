"""Answering from a summary with a language model."""
