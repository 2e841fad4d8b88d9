"""How large the graph is, from counts that are kept as facts come and go."""

from collections import Counter

from annotator.models import GraphCount, Project


def facts_by_relation(project: Project) -> Counter[int]:
    return _counts(project, GraphCount.Of.FACTS)


def entities_by_type(project: Project) -> Counter[int]:
    """Those that have a fact."""
    return _counts(project, GraphCount.Of.ENTITIES)


def count_facts(project: Project) -> int:
    return facts_by_relation(project).total()


def _counts(project: Project, of: GraphCount.Of) -> Counter[int]:
    terms = project.catalogue.relations if of == GraphCount.Of.FACTS else project.catalogue.types
    counts: Counter[int] = Counter()
    for pk, count in GraphCount.objects.filter(project=project, of=of).values_list("term", "count"):
        counts[terms.by_id[pk].pk if pk in terms.by_id else pk] += count
    return +counts
