"""Reading a criterion's plain words."""
