"""The clinical logic. It knows no project file and no terminal, so a notebook can call any part."""
