"""Having the rules or a model answer."""
