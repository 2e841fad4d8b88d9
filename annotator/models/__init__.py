"""Tables and constraints."""

from annotator.models.changes import Change
from annotator.models.corpus import Assignment, Document, Passage, Split
from annotator.models.distant import DistantRun, ExcludedName
from annotator.models.exports import Download
from annotator.models.graph import Edit, Entity, Evidence, Fact, NameBlock, Ruling, Tag
from annotator.models.imports import (
    Attachment,
    Copy,
    Import,
    ImportedFile,
    LeftOut,
    ListedName,
    Upload,
)
from annotator.models.jobs import Chunk, Job, Worker
from annotator.models.labelling import AgreementSoFar, Annotation, Flag
from annotator.models.projects import Member, Project, Role
from annotator.models.review import Proposal, Sample, SecondLook, Verdict
from annotator.models.tallies import Tally
from annotator.models.tokens import Token
from annotator.models.training import ModelKind, ModelVersion

__all__ = [
    "AgreementSoFar",
    "Annotation",
    "Assignment",
    "Attachment",
    "Change",
    "Chunk",
    "Copy",
    "DistantRun",
    "Document",
    "Download",
    "Edit",
    "Entity",
    "Evidence",
    "ExcludedName",
    "Fact",
    "Flag",
    "Import",
    "ImportedFile",
    "Job",
    "LeftOut",
    "ListedName",
    "Member",
    "ModelKind",
    "ModelVersion",
    "NameBlock",
    "Passage",
    "Project",
    "Proposal",
    "Role",
    "Ruling",
    "Sample",
    "SecondLook",
    "Split",
    "Tag",
    "Tally",
    "Token",
    "Upload",
    "Verdict",
    "Worker",
]
