import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_in(page):
    parts = (part for token in tokens_of(page) for part in token.children or ())
    return [link for part in parts if (link := part.attrGet("href") or part.attrGet("src"))]


def anchors_of(page):
    """As GitHub makes them."""
    seen = []
    for before, heading in pairwise(tokens_of(page)):
        if before.type == "heading_open":
            words = "".join(part.content for part in heading.children).lower()
            anchor = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
            yield f"{anchor}-{seen.count(anchor)}" if anchor in seen else anchor
            seen.append(anchor)


def test_every_link_resolves_and_every_page_and_picture_is_linked():
    broken, reached = [], set()
    for page in PAGES:
        for link in map(urlsplit, links_in(page)):
            if link.scheme:
                continue
            target = (page.parent / unquote(link.path)).resolve() if link.path else page
            reached.add(target)
            anchor = unquote(link.fragment)
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, link.geturl()))
    assert broken == []
    assert {path for path in ROOT.glob("docs/*") if path.is_file()} - reached == set()
