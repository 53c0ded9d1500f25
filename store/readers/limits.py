"""How large and how deep a file may be. Each limit is far above what a hospital exports."""

LONGEST_CELL = 50_000_000
"""Characters in a cell, a line or a note."""

LARGEST_DOCUMENT = 256_000_000
"""Bytes in a file that cannot be streamed: XML, one JSON document, a text file."""

LARGEST_WORKBOOK = 2_000_000_000
"""Bytes in a workbook, once unzipped."""

DEEPEST_NESTING = 200
"""Levels of JSON, XML, HTML or RTF."""

EXCEL_CELL_LIMIT = 32_767
"""Not ours: Excel cuts a cell here."""

TOO_LONG = f"over the limit of {LONGEST_CELL:,} characters"
TOO_DEEP = f"nested past the limit of {DEEPEST_NESTING} levels"
