"""The ontology as a document, and what an edit of it would do to a project's work."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from typing import Literal

from django.db.models import QuerySet
from django.http import Http404

from annotator.models import Evidence, Project
from ontology import editing, summary
from ontology.labels import Packed
from ontology.migration import Effect, Migration, TypeIds
from ontology.models import Term
from ontology.plan import Plan, Step
from ontology.spec import Kind, OntologySpec

Work = Literal[
    "annotations", "answers", "verdicts", "facts", "entities", "proposals", "evidence", "rulings"
]
COUNTED: tuple[Work, ...] = ("annotations", "answers", "verdicts", "facts", "entities", "proposals")

_OWN_TYPES = ("id", "head_type", "relation", "tail_type")
_LINKED_TYPES = ("id", "head__type", "relation", "tail__type")


def document_of(project: Project) -> OntologySpec:
    spec = editing.spec_of(project.catalogue)
    return editing.with_guidelines(spec, project.ontology.guidelines, project.language)


def access_term(project: Project, kind: Kind, term_id: int) -> Term:
    catalogue = project.catalogue
    term = (catalogue.relations if kind == "relations" else catalogue.types).by_id.get(term_id)
    if term is None or term.status == Term.Status.REMOVED:
        raise Http404
    return term


def narrowed_since(project: Project, moment: datetime) -> bool:
    edits = project.changes.filter(action="edit_ontology", created_at__gt=moment)
    return edits.filter(detail__narrows=True).exists()


class Impact:
    """Reads, and changes nothing. Only an edit that narrows the ontology reads the work."""

    def __init__(self, project: Project, spec: OntologySpec) -> None:
        self.plan = Plan(project.catalogue, spec)
        self.migration = Migration(self.plan)
        self.rows: defaultdict[tuple[Work, Effect], set[int]] = defaultdict(set)
        self._used_types: set[int] = set()
        self._used_relations: set[int] = set()
        if self.migration.narrows:
            self._look_through(project)
        self.deleted = [
            *_unused(self.plan.types, self._used_types),
            *_unused(self.plan.relations, self._used_relations),
        ]
        self.edits = summary.edits(self.plan, self.deleted)
        self.guidelines = spec.guidelines_in(project.language)
        if self.guidelines in ("", document_of(project).guidelines_in(project.language)):
            self.guidelines = ""
        else:
            self.edits.append(summary.Edit("guidelines"))

    def ids(self, work: Work, *effects: Effect) -> list[int]:
        return sorted({pk for effect in effects for pk in self.rows.get((work, effect), ())})

    def counts(self, effect: Effect) -> dict[Work, int]:
        counts = {work: len(self.ids(work, effect)) for work in COUNTED}
        counts["verdicts"] += len(self.ids("rulings", effect))  # those on whole facts
        return counts

    @property
    def affects_work(self) -> bool:
        return bool(self.rows)

    @property
    def warnings(self) -> set[str]:
        """Which kinds of work are affected, and how."""
        return {f"{work}-{effect}" for work, effect in self.rows}

    def _look_through(self, project: Project) -> None:
        migration = self.migration

        @cache
        def on_mention(entity_type: int) -> set[Effect]:
            self._used_types.add(entity_type)
            return migration.on_mention(entity_type)

        @cache
        def on_triple(head: int, relation: int, tail: int) -> set[Effect]:
            self._used_types.update((head, tail))
            self._used_relations.add(relation)
            return migration.on_triple(head, relation, tail)

        def on_labels(packed: Packed | None) -> Iterator[Effect]:
            if packed is None:
                return
            mentions = packed["mentions"]
            for mention in mentions:
                yield from on_mention(mention[2])
            for head, relation, tail in packed["triples"]:
                yield from on_triple(mentions[head][2], relation, mentions[tail][2])

        annotations = project.annotations.filter(labels__isnull=False)
        for pk, *versions in annotations.values_list("id", "labels", "first_labels").iterator():
            for labels in versions:
                self._note("annotations", pk, on_labels(labels))
        answered = project.passages.filter(answer__isnull=False)
        for pk, answer in answered.values_list("id", "answer").iterator():
            self._note("answers", pk, on_labels(answer))
        for pk, entity_type in project.entities.values_list("id", "type").iterator():
            self._note("entities", pk, on_mention(entity_type))
        typed: dict[Work, Iterable[tuple[int, int, int, int]]] = {
            "verdicts": project.verdicts.values_list(*_OWN_TYPES).iterator(),
            "facts": project.facts.values_list(*_LINKED_TYPES).iterator(),
            "rulings": project.rulings.values_list(*_LINKED_TYPES).iterator(),
            "evidence": evidence_of(project).values_list(*_LINKED_TYPES).iterator(),
        }
        for work, rows in typed.items():
            for pk, *ids in rows:
                self._note(work, pk, on_triple(*ids))
        proposals = project.proposals.values_list(*_OWN_TYPES, "verdict")
        for pk, head, relation, tail, verdict in proposals.iterator():
            if verdict:  # its own types stay in use, even where the reviewer corrected them
                on_triple(head, relation, tail)
            self._note("proposals", pk, self._on_proposal((head, relation, tail), verdict))

    def _on_proposal(self, ids: TypeIds, verdict: int | None) -> set[Effect]:
        """One that waits is nobody's work, and goes as soon as it could not be accepted."""
        effects = self.migration.on_triple(*ids)
        if verdict is None and effects - {"moved"}:
            return {"removed"}
        return effects & {"moved", "removed"}

    def _note(self, work: Work, pk: int, effects: Iterable[Effect]) -> None:
        for effect in effects:
            self.rows[work, effect].add(pk)


def evidence_of(project: Project) -> QuerySet[Evidence]:
    return Evidence.objects.filter(head__project=project)


def _unused(steps: Iterable[Step], used: set[int]) -> list[Step]:
    return [step for step in steps if step.left_out and step.sources[0].pk not in used]
