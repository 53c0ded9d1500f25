"""The SQL of questions, of who answered them, and of their answers."""
