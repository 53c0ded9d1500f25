"""A module for each use case. None holds SQL, and none knows the terminal."""
