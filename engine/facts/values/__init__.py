"""Linking a name to its values, for any measurement or scale: in prose, tables, forms and check boxes."""
