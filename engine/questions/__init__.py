"""What is asked: a question has a unit and a type."""
