from typing import Any

from docx.oxml.ns import qn

Element = Any  # lxml's


def setting(element: Element, *path: str) -> str | None:
    """The value of the descendant at that path: None without one, and "" if it has no value."""
    found = element.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(qn("w:val"), ""))
