"""How large the graph is. While a migration runs, a merged type counts for its successor."""

from collections import Counter
from typing import Any

from annotator.models import Project
from annotator.queries.tallies import Totals, tally
from ontology.catalogue import Terms


def facts_by_relation(project: Project) -> Counter[int]:
    return _by_term(tally(project, "facts"), project.catalogue.relations)


def entities_by_type(project: Project) -> Counter[int]:
    """Those that have a fact."""
    in_graph = {key: total for key, total in tally(project, "entities").items() if key[1] == "1"}
    return _by_term(Totals(in_graph), project.catalogue.types)


def _by_term(totals: Totals, terms: Terms[Any]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for (pk, *_), total in totals.items():
        if term := terms.by_id.get(int(pk)):  # or it was added after this request began
            counts[term.pk] += total
    return counts
