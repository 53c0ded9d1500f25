"""The tables and prose of a report, which screens and commands show too."""
