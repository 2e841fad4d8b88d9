"""A row of the change log in words. What has no wording here is shown as it is stored."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext_lazy as _

from annotator.models import Change, Job, ModelKind, Project, Role, Verdict
from extraction.types import Triple
from ontology.labels import unpack

_LONGEST = 200

ACTIONS = {
    "create_project": _("Created the project"),
    "change_settings": _("Changed the settings"),
    "add_member": _("Gave a role"),
    "remove_member": _("Removed a member"),
    "reset_password": _("Reset a password"),
    "enable_account": _("Switched an account on"),
    "disable_account": _("Switched an account off"),
    "make_administrator": _("Made an administrator"),
    "end_administrator": _("Took an administrator’s rights"),
    "edit_ontology": _("Edited the ontology"),
    "migrate": _("Labels before an ontology edit"),
    "import": _("Imported a file"),
    "import_labels": _("Imported labels"),
    "undo_import": _("Undid an import"),
    "delete_document": _("Deleted a document"),
    "tag_document": _("Tagged a document"),
    "direct_document": _("Directed a document"),
    "annotate": _("Submitted labels"),
    "skip": _("Skipped a passage"),
    "flag": _("Flagged a passage"),
    "resolve_flag": _("Resolved a flag"),
    "release_claim": _("Released a claim"),
    "adjudicate": _("Adjudicated"),
    "send_to_adjudication": _("Sent to adjudication"),
    "accept": _("Accepted a triple"),
    "reject": _("Rejected a triple"),
    "withdraw_verdict": _("Withdrew a verdict"),
    "complete": _("Completed a passage"),
    "reopen_review": _("Reopened a review"),
    "draw_sample": _("Drew a sample"),
    "second_look": _("Looked for doubtful labels"),
    "dismiss_second_look": _("Kept a doubted label"),
    "assert_fact": _("Asserted a fact"),
    "retract_fact": _("Retracted a fact"),
    "withdraw_ruling": _("Withdrew a ruling"),
    "rename_entity": _("Renamed an entity"),
    "add_alias": _("Added an alias"),
    "remove_alias": _("Removed an alias"),
    "merge_entities": _("Merged entities"),
    "split_entity": _("Split an entity"),
    "keep_apart": _("Kept entities apart"),
    "undo_edit": _("Undid an edit"),
    "export": _("Exported"),
    "exclude_name": _("Excluded a name"),
    "include_name": _("Included a name again"),
    "train": _("Trained a version"),
    "activate_version": _("Put a version in use"),
    "download_version": _("Downloaded a version"),
    "predict": _("Made proposals"),
    "set_retraining": _("Set automatic retraining"),
    "start_job": _("Started a job"),
    "cancel_job": _("Cancelled a job"),
}
_KEYS = {
    "name": _("Name"),
    "other_name": _("Other name"),
    "member": _("Username"),
    "annotator": _("Annotator"),
    "people": _("Members"),
    "role": _("Role"),
    "file": _("File"),
    "document": _("Document"),
    "tags": _("Tags"),
    "format": _("Format"),
    "comment": _("Comment"),
    "complete": _("Complete"),
    "job": _("Job"),
    "kind": _("Kind"),
    "number": _("Version"),
    "head": _("Head"),
    "relation": _("Relation"),
    "tail": _("Tail"),
    "passages": _("Passages"),
    "triples": _("Triples"),
    "facts": _("Facts"),
    "proposals": _("Proposals"),
    "rows": _("Rows"),
    "aliases": _("Aliases"),
    "left_out": _("Left out"),
    "known_texts": _("Texts already there"),
    "known_triples": _("Triples already there"),
    "known_facts": _("Facts already there"),
    "annotators": _("Annotators per passage"),
    "suggestions": _("Suggestions"),
    "informative_labelling": _("Informative first"),
    "guidelines": _("Guidelines"),
    "edits": _("Changes"),
    "first": _("Goes first"),
}
_CHOICES = {
    "role": {role.name.lower(): role.label for role in Role},
    "kind": {**dict(Job.Kind.choices), **dict(ModelKind.choices), **ACTIONS},
}
_FOR_MACHINES = ("annotation", "flag", "before", "narrows")


def action_label(action: str) -> str:
    return str(ACTIONS.get(action) or _as_stored(action))


def details(project: Project, change: Change) -> Iterator[tuple[str, str]]:
    """Pairs of a name and a value. A triple has no name."""
    detail = dict(change.detail)
    if change.passage:
        with suppress(KeyError):  # it holds no triple, or one of its types is gone
            for triple in sorted(_triples(project, detail)):
                head, name, tail = triple.fact_in(change.passage.text)
                relation = project.catalogue.relations.by_name[name]
                yield "", f"{head.name} → {relation.label} → {tail.name}"
    for key, value in sorted(detail.items()):
        if key not in _FOR_MACHINES and (words := _worded(value)):
            words = str(_CHOICES.get(key, {}).get(words, words))
            yield str(_KEYS.get(key) or _as_stored(key)), Truncator(words).chars(_LONGEST)


def _triples(project: Project, detail: dict[str, Any]) -> Iterable[Triple]:
    """Takes them out of `detail`: a passage's labels, or a verdict's columns."""
    if "labels" in detail:
        return unpack(detail.pop("labels"), project.catalogue).triples
    columns = {
        key: detail.pop(key) for key in list(detail) if key.endswith(("_start", "_end", "_id"))
    }
    return [Verdict(**columns).triple(project.catalogue)] if "head_start" in columns else []


def _worded(value: object) -> str:
    match value:
        case bool():
            return str(_("Yes") if value else _("No"))
        case list():
            return ", ".join(filter(None, map(_worded, value)))
        case dict() | None | 0:
            return ""
    return str(value)


def _as_stored(name: str) -> str:
    return capfirst(name.replace("_", " "))
