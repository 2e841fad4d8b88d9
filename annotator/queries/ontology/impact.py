from collections.abc import Iterable

from annotator.models import Project
from annotator.queries.ontology.surveys import Survey, is_small, kept_survey, survey
from annotator.queries.ontology.terms import document_of
from annotator.queries.ontology.work import Work
from ontology import summary
from ontology.migration import Effect, Migration
from ontology.plan import Plan, Step
from ontology.spec import OntologySpec

_COUNTED: tuple[Work, ...] = "annotations", "answers", "verdicts", "facts", "entities", "proposals"
MOST_AT_ONCE = 1000  # rows that are rewritten; more take a job


class UnsurveyedError(Exception):
    """A job has to look through the project's work first."""

    def __init__(self, migration: Migration) -> None:
        self.migration = migration


class Impact:
    """Reads, and changes nothing."""

    def __init__(self, project: Project, spec: OntologySpec) -> None:
        self.plan = Plan(project.catalogue, spec)
        self.migration = Migration.of(self.plan)
        self.survey = _survey(project, self.migration)
        self.deleted = [
            *_unused(self.plan.types, self.survey.used_types),
            *_unused(self.plan.relations, self.survey.used_relations),
        ]
        self.edits = summary.edits(self.plan, self.deleted)
        self.guidelines = spec.guidelines_in(project.language)
        if self.guidelines in ("", document_of(project).guidelines_in(project.language)):
            self.guidelines = ""
        else:
            self.edits.append(summary.Edit("guidelines"))

    def counts(self, effect: Effect) -> dict[Work, int]:
        counts = {work: own.get(effect, 0) for work, own in self.survey.counts.items()}
        shown = {work: counts.get(work, 0) for work in _COUNTED}
        shown["verdicts"] += counts.get("rulings", 0)  # those on whole facts
        return shown

    def total(self, *effects: Effect) -> int:
        return sum(own.get(effect, 0) for own in self.survey.counts.values() for effect in effects)

    @property
    def warnings(self) -> set[str]:
        """Which kinds of work are affected, and how."""
        return {f"{work}-{effect}" for work, own in self.survey.counts.items() for effect in own}

    @property
    def takes_a_job(self) -> bool:
        return self.survey.made_at is not None or self.total("moved", "removed") > MOST_AT_ONCE


def _survey(project: Project, migration: Migration) -> Survey:
    if not migration.may_affect_work:
        return Survey()
    if is_small(project):
        return survey(project, migration)
    if found := kept_survey(project, migration):
        return found
    raise UnsurveyedError(migration)


def _unused(steps: Iterable[Step], used: set[int]) -> list[Step]:
    return [step for step in steps if step.left_out and step.sources[0].pk not in used]
