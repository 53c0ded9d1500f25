"""Adding questions and improving them."""
