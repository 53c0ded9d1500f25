"""A document as one HTML or Markdown file, with its plots inside it."""

import base64
import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from chartsift.store.report.document import Document, Flow
from chartsift.store.report.drawing import LEFT, RIGHT, axis_of
from chartsift.store.report.small_counts import HIDDEN
from chartsift.store.report.tables import Plot, Table

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Markup anywhere in a line, a list's mark at its start, and what would make a link of a bare address.
_MARKDOWN = re.compile(r"[\\`*_\[\]|~$#!]|^[-+=]|(?<=^\d)[.)](?= )|:(?=//)|(?<=www)\.|@")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def as_html(document: Document) -> str:
    return _CONTROL.sub("�", _templates(autoescape=True).get_template("report.html").render(document=document))


def as_markdown(document: Document) -> str:
    templates = _templates(autoescape=False)
    templates.finalize = _as_markdown_text
    templates.filters["image"] = _as_image
    return _CONTROL.sub("�", templates.get_template("report.md").render(document=document))


def _templates(*, autoescape: bool) -> Environment:
    loader = PackageLoader(__package__, "data")
    templates = Environment(
        loader=loader, autoescape=autoescape, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals |= {"axis_of": axis_of, "left": LEFT, "right": RIGHT}
    templates.filters["tally"] = lambda count: HIDDEN.text if count is None else f"{count:,}"
    for kind in (Table, Plot, Flow):
        templates.tests[kind.__name__.lower()] = lambda part, kind=kind: isinstance(part, kind)
    return templates


def _as_markdown_text(value: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split())).translate(_ENTITIES)


def _as_image(plot: Plot) -> str:
    drawn = _CONTROL.sub("�", _templates(autoescape=True).get_template("plot.svg").render(plot=plot))
    return base64.b64encode(drawn.encode()).decode()
