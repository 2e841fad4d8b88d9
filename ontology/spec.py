"""An ontology as a plain document, and as a TOML file. The presets are such files."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import tomli_w
from django.utils.translation import gettext as _

from extraction.text.names import fold
from ontology.models import reads_chinese

DEFAULT_PRESET = "supply-chain"
PRESETS = (DEFAULT_PRESET, "supplier-network", "fault", "empty")

Kind = Literal["entity_types", "relations"]
KINDS: tuple[Kind, ...] = ("entity_types", "relations")
KEYS: dict[Kind, str] = {"entity_types": string.ascii_lowercase, "relations": "123456789"}

MAX_TYPES = 200
MAX_PAIRS = 50_000
MAX_CHARACTERS = 2_000_000  # of a file
LONGEST_NAME = 100
LONGEST_WORDING = 5_000
LONGEST_GUIDELINES = 50_000

# Neo4j decodes backslash escapes even inside quoted names, so these can never be made safe.
_UNSAFE_IN_NAMES = set("\\`;")
_NO_NUL = msgspec.Meta(pattern=r"^[^\x00]*$")  # PostgreSQL cannot store one
_Short = Annotated[str, _NO_NUL, msgspec.Meta(max_length=LONGEST_NAME)]
_Long = Annotated[str, _NO_NUL, msgspec.Meta(max_length=LONGEST_WORDING)]


class OntologyError(ValueError):
    pass


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Wording(_Part, frozen=True):
    label: _Short = ""
    definition: _Long = ""
    example: _Long = ""


class TermSpec(_Part, frozen=True):
    name: str
    formerly: tuple[str, ...] = ()  # it takes over the work of any type that has such a name
    colour: str = ""
    key: str = ""
    retired: bool = False
    zh: Wording = Wording()
    en: Wording = Wording()

    @property
    def wording(self) -> Wording:
        return self.zh if reads_chinese() else self.en


class PairsSpec(_Part, frozen=True):
    heads: tuple[str, ...]
    tails: tuple[str, ...]


class RelationSpec(TermSpec, frozen=True):
    symmetric: bool = False
    same_as: bool = False
    negative: bool = False
    pairs: tuple[PairsSpec, ...] = ()

    @property
    def has_no_direction(self) -> bool:
        return self.symmetric or self.same_as

    def each_pair(self) -> list[tuple[str, str]]:
        pairs = [pair for group in self.pairs for pair in product(group.heads, group.tails)]
        if self.has_no_direction:
            pairs += [(tail, head) for head, tail in pairs]
        return list(dict.fromkeys(pairs))


class About(_Part, frozen=True):
    label: str = ""
    description: str = ""
    guidelines: Annotated[str, _NO_NUL, msgspec.Meta(max_length=LONGEST_GUIDELINES)] = ""


class OntologySpec(_Part, frozen=True):
    zh: About = About()
    en: About = About()
    entity_types: tuple[TermSpec, ...] = ()
    relations: tuple[RelationSpec, ...] = ()

    @property
    def about(self) -> About:
        return self.zh if reads_chinese() else self.en

    def guidelines_in(self, language: str) -> str:
        own, other = (self.zh, self.en) if language == "zh" else (self.en, self.zh)
        return (own.guidelines or other.guidelines).strip()

    def terms(self, kind: Kind) -> tuple[TermSpec, ...]:
        return self.relations if kind == "relations" else self.entity_types


@cache
def preset(name: str) -> OntologySpec:
    return parse((Path(__file__).parent / "presets" / f"{name}.toml").read_text("utf-8"))


def parse(text: str) -> OntologySpec:
    if not text.strip():
        raise OntologyError(_("The file is empty."))
    if len(text) > MAX_CHARACTERS:
        raise OntologyError(_("An ontology file has at most %s characters.") % MAX_CHARACTERS)
    try:
        return convert(msgspec.toml.decode(text))
    except (msgspec.DecodeError, RecursionError) as error:
        raise OntologyError(_("This is not an ontology file: %s") % error) from error


def convert(document: object) -> OntologySpec:
    """From what TOML or JSON decodes to."""
    try:
        spec = msgspec.convert(document, OntologySpec)
    except msgspec.ValidationError as error:
        raise OntologyError(_("This is not an ontology file: %s") % error) from error
    check(spec)
    return spec


def write(spec: OntologySpec) -> str:
    return "# An ontology for Tripleloom.\n\n" + tomli_w.dumps(
        msgspec.to_builtins(spec), multiline_strings=True
    )


def grouped(pairs: Iterable[tuple[str, str]]) -> tuple[PairsSpec, ...]:
    """Heads that have the same tails share a group."""
    tails: dict[str, dict[str, None]] = {}
    for head, tail in pairs:
        tails.setdefault(head, {})[tail] = None
    groups: dict[frozenset[str], list[str]] = {}
    for head, own in tails.items():
        groups.setdefault(frozenset(own), []).append(head)
    return tuple(PairsSpec(tuple(heads), tuple(tails[heads[0]])) for heads in groups.values())


def is_usable_name(name: str) -> bool:
    return (
        bool(fold(name))
        and len(name) <= LONGEST_NAME
        and name.isprintable()
        and (_UNSAFE_IN_NAMES.isdisjoint(name))
    )


def check(spec: OntologySpec) -> None:
    for kind in KINDS:
        _check_terms(spec.terms(kind))
        _check_keys([term for term in spec.terms(kind) if not term.retired], KEYS[kind])
    groups = (group for relation in spec.relations for group in relation.pairs)
    if sum(len(group.heads) * len(group.tails) for group in groups) > MAX_PAIRS:
        raise OntologyError(_("An ontology allows at most %s pairs.") % MAX_PAIRS)
    declared = {name for term in spec.entity_types for name in (term.name, *term.formerly)}
    for relation in spec.relations:
        if unknown := {name for p in relation.pairs for name in p.heads + p.tails} - declared:
            raise OntologyError(
                _("The relation “%(relation)s” uses the undeclared entity type “%(name)s”.")
                % {"relation": relation.name, "name": min(unknown)}
            )


def _check_terms(terms: Sequence[TermSpec]) -> None:
    if len(terms) > MAX_TYPES:
        raise OntologyError(_("An ontology holds at most %s types of each kind.") % MAX_TYPES)
    names = Counter(fold(term.name) for term in terms)
    claims = Counter(name for term in terms for name in set(map(fold, term.formerly)))
    for term in terms:
        if not re.fullmatch("(#[0-9a-fA-F]{6})?", term.colour):
            raise OntologyError(_("Write the colour of “%s” like #2563eb.") % term.name)
        for name in (term.name, *term.formerly):
            if not is_usable_name(name):
                raise OntologyError(
                    _("“%s” cannot name a type: use up to 100 characters, without \\, ` or ;.")
                    % name
                )
            if (names[fold(name)] or claims[fold(name)]) > 1:
                raise OntologyError(_("“%s” is declared twice.") % name)
    for labels in (
        [t.zh.label for t in terms if not t.retired],
        [t.en.label for t in terms if not t.retired],
    ):
        uses = Counter(map(fold, labels))
        if twice := next((label for label in labels if fold(label) and uses[fold(label)] > 1), ""):
            raise OntologyError(_("Two types have the label “%s”.") % twice)


def _check_keys(terms: Sequence[TermSpec], keys: str) -> None:
    owners: dict[str, str] = {}
    for term in terms:
        if not (key := term.key.lower()):
            continue
        if len(key) > 1 or key not in keys:
            message = _("The key of “%(name)s” must be one of %(first)s to %(last)s.")
            raise OntologyError(message % {"name": term.name, "first": keys[0], "last": keys[-1]})
        if owners.setdefault(key, term.name) != term.name:
            message = _("“%(one)s” and “%(other)s” have the same key.")
            raise OntologyError(message % {"one": owners[key], "other": term.name})
