"""A made-up graph whose facts all come from text, with a few very large hubs."""

from collections.abc import Iterator

import numpy as np
from django.db import connection

from annotator.actions.base import writing
from annotator.actions.graph.evidence import Support, add_evidence
from annotator.actions.projects import create_project
from annotator.models import Document, Passage, Project, Tag
from extraction.types import Mention, Triple
from ontology.spec import preset

TAG = "一号舰"
_A_PASSAGE, _A_DOCUMENT = 4, 2000  # facts
_ENDING = "，经现场复核后记入本年度的供应商评审台账。"


def build(slug: str, facts: int) -> None:
    """A tenth of the documents have the tag."""
    if Project.objects.filter(slug=slug).exists():
        return
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size = -1000000")
    project = create_project(Project(slug=slug, name=slug), preset("supplier-network"), None)
    statements = _statements(facts)
    with writing(project):
        for number in range(facts // _A_DOCUMENT):
            document = project.documents.create(name=f"供应商评审报告{number}.pdf", digest=number)
            if number % 10 == 0:
                Tag.objects.create(document=document, name=TAG)
            _fill(project, document, statements)
    connection.close()  # and the large cache with it


def _statements(count: int) -> Iterator[tuple[str, str, str]]:
    random, entities = np.random.default_rng(0), count // 2
    letters = random.integers(0x4E00, 0x4E00 + 3000, (entities, 9)).tolist()
    names = [
        "".join(map(chr, row[: 3 + n % 7])) + ("公司", "工厂", "研究所", "")[n % 4]
        for n, row in enumerate(letters)
    ]
    seen = set()
    while True:
        # Tails by Zipf's law, and heads evenly.
        head, tail = int(random.integers(entities)), int(entities ** random.random()) - 1
        relation = ("Supplies", "Owns", "Cooperates_with")[random.integers(3)]
        if head != tail and (key := (min(head, tail), max(head, tail), relation)) not in seen:
            seen.add(key)
            yield names[head], relation, names[tail]


def _fill(project: Project, document: Document, statements: Iterator[tuple[str, str, str]]) -> None:
    supports = []
    for line in range(1, _A_DOCUMENT // _A_PASSAGE + 1):
        lot = document.pk * _A_DOCUMENT + line
        numbers = {"digest": lot, "source_digest": lot, "rank": lot, "offset": 0, "free_seats": 0}
        passage = Passage(
            project=project, document=document, line=line, page=line // 8 + 1, **numbers
        )
        passage.state = Passage.State.IN_REVIEW
        for _ in range(_A_PASSAGE):
            head, relation, tail = next(statements)
            ends = []
            for before, name in (("据采购部门的记录，", head), ("的往来单位有", tail)):
                passage.text += before + name
                ends.append(
                    Mention(len(passage.text) - len(name), len(passage.text), "Organization")
                )
            passage.text += _ENDING
            supports.append(Support(passage, Triple(ends[0], relation, ends[1])))
    Passage.objects.bulk_create(support.passage for support in supports[::_A_PASSAGE])
    add_evidence(project, supports)
