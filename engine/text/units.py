"""Units of measurement, as they are written in lower case."""

_POWER = r"(?:[x×*]\s*)?10\s*(?:\^|\*\*?|e)?\s*\(?(?:12|[369³⁶⁹])\)?"
_PER = r"(?:/|per\s+)\s*(?:[mdµμuc]?l|mm\^?[3³]|mcl|cu\s?mm|cmm|microlit(?:er|re)|cubic millimeter|m\^?[2²]|mol|min|s)"
UNIT = (
    rf"(?:(?:{_POWER}|k|thou|cells|copies|[mµμunp]?(?:g|gm|mol|eq|iu|u)|mcg|units|ml|micro\s?mol)?\s*{_PER}"
    r"(?:\s*/\s*1\.73\s*m\^?[2²])?"
    r"|kg\s*/\s*m\^?[2²]|mm\s*/\s*h(?:r|our)?|mg\s*/\s*g|pack[ -]years?"
    rf"|{_POWER}|m?g?%|percent|mm\s?hg|°\s?[cf]|degrees\s+[cf]\w*|kg|kilo(?:gram)?s?|lbs?|pounds|cm|inches|milliseconds|msec|ms|bpm"
    r"|mm|ml|k)(?![a-z])"
)
