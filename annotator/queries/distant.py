from contextlib import suppress
from zipfile import BadZipFile

from django.shortcuts import get_object_or_404
from msgspec import DecodeError

from annotator.models import DistantRun, Download, ExcludedName, ModelKind, Project
from annotator.queries.training import Snapshot, snapshot
from extraction.bag.settings import settings_for
from extraction.distant.finding import Find, find_matches
from extraction.distant.labelling import DistantSet, label
from extraction.distant.memory import Memory
from extraction.distant.pairing import Reach
from extraction.distant.watch import Watch, unwatched

_CHANGES_THE_LABELS = (
    *("import", "undo_import", "delete_document", "annotate", "adjudicate"),
    *("accept", "reject", "withdraw_verdict", "exclude_name", "include_name", "edit_ontology"),
    *("rename_entity", "add_alias", "remove_alias", "merge_entities", "undo_edit"),
    *("split_entity", "assert_fact", "retract_fact", "withdraw_ruling"),
)


def access_exclusion(project: Project, exclusion_id: int) -> ExcludedName:
    return get_object_or_404(project.excluded_names, pk=exclusion_id)


def latest_run(project: Project) -> DistantRun | None:
    return DistantRun.objects.filter(project=project).first()


def is_outdated(project: Project, run: DistantRun | Download) -> bool:
    since = project.changes.filter(created_at__gt=run.started_at)
    return since.filter(action__in=_CHANGES_THE_LABELS).exists()


def usual_reach(project: Project) -> Reach:
    return settings_for("fast", project.text_language).reach


def distant_set(
    project: Project,
    data: Snapshot | None = None,
    reach: Reach | None = None,
    watch: Watch = unwatched,
    find: Find = find_matches,
) -> DistantSet:
    """By default of the project as it is now, as the default preset labels it."""
    data = data or snapshot(project, ModelKind.BAG)
    return label(
        data.labelled + data.unlabelled,
        data.imported,
        project.catalogue.schema,
        reach or usual_reach(project),
        watch,
        excluded=list(project.excluded_names.values_list("key", flat=True)),
        earlier=_memory(project),
        find=find,
        curation=data.curation,
    )


def _memory(project: Project) -> Memory | None:
    """If a newer run has just replaced the file, or it is damaged, everything is matched."""
    if run := latest_run(project):
        with (
            suppress(OSError, EOFError, ValueError, BadZipFile, DecodeError),
            run.memory.open("rb") as file,
        ):
            return Memory.load(file)
    return None
