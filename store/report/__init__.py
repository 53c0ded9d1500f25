"""A report as a file: HTML, Markdown, or its tables as CSV."""
