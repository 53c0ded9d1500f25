"""A word without its ending, so that "opacities" and "opacification", or "sclerosis" and "sclerotic", are one."""

import re
from functools import lru_cache

SHORTEST_STEM = 4
_ENDINGS = (
    "ification ified ific osity ity ation ative ated ating ate atous ata ment ing ous osis oses otic asis"
    " ases atic aces ax ic ed ion ness ia um us y e a i"
)
_ENDING = re.compile(rf"(.{{{SHORTEST_STEM},}}?)(?:{'|'.join(_ENDINGS.split())})?")
_DOUBLED = re.compile(r"([bdgnprt])\1$")


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """Of a word in lower case."""
    if word.endswith("ies"):
        word = f"{word[:-3]}y"
    elif (
        word.endswith("s")
        and not word.endswith(("ss", "is", "us", "oses", "ases", "aces"))
        and len(word) > SHORTEST_STEM
    ):
        word = word[:-1]
    if not (parts := _ENDING.fullmatch(word)):
        return word
    root = _DOUBLED.sub(r"\1", parts[1])
    return root[:-1] if root.endswith(("e", "i")) and len(root) > SHORTEST_STEM else root
