"""Reading a chart: all that it says becomes Facts."""
