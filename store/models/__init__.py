"""The SQL of calls to a model."""
