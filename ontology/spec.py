"""An ontology as a TOML file. The presets are such files."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
from django.utils.translation import gettext as _

from extraction.text.names import fold
from ontology.models import reads_chinese

DEFAULT_PRESET = "supply-chain"
PRESETS = (DEFAULT_PRESET, "supplier-network", "fault", "empty")

# Neo4j decodes backslash escapes even inside quoted names, so these can never be made safe.
_UNSAFE_IN_NAMES = set("\\`;")
_Short = Annotated[str, msgspec.Meta(max_length=100)]


class OntologyError(ValueError):
    pass


class Wording(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    label: _Short = ""
    definition: str = ""
    example: str = ""


class TermSpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    colour: Annotated[str, msgspec.Meta(pattern=r"^(#[0-9a-fA-F]{6})?\Z")] = ""
    key: str = ""
    zh: Wording = Wording()
    en: Wording = Wording()

    @property
    def wording(self) -> Wording:
        return self.zh if reads_chinese() else self.en


class PairsSpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    heads: tuple[str, ...]
    tails: tuple[str, ...]


class RelationSpec(TermSpec, frozen=True):
    symmetric: bool = False
    negative: bool = False
    pairs: tuple[PairsSpec, ...] = ()


class About(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    label: str = ""
    description: str = ""
    guidelines: str = ""


class OntologySpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    zh: About = About()
    en: About = About()
    entity_types: tuple[TermSpec, ...] = ()
    relations: tuple[RelationSpec, ...] = ()

    @property
    def about(self) -> About:
        return self.zh if reads_chinese() else self.en


@cache
def preset(name: str) -> OntologySpec:
    return parse((Path(__file__).parent / "presets" / f"{name}.toml").read_text("utf-8"))


def parse(text: str) -> OntologySpec:
    try:
        spec = msgspec.toml.decode(text, type=OntologySpec)
    except (msgspec.DecodeError, RecursionError) as error:
        raise OntologyError(_("This is not an ontology file: %s") % error) from error
    _check_terms(spec.entity_types)
    _check_terms(spec.relations)
    declared = {entity_type.name for entity_type in spec.entity_types}
    for relation in spec.relations:
        if unknown := {name for p in relation.pairs for name in p.heads + p.tails} - declared:
            raise OntologyError(
                _("The relation “%(relation)s” uses the undeclared entity type “%(name)s”.")
                % {"relation": relation.name, "name": min(unknown)}
            )
    return spec


def is_usable_name(name: str) -> bool:
    return (
        bool(fold(name))
        and len(name) <= 100
        and name.isprintable()
        and (_UNSAFE_IN_NAMES.isdisjoint(name))
    )


def _check_terms(terms: Sequence[TermSpec]) -> None:
    spellings = Counter(fold(term.name) for term in terms)
    for term in terms:
        if not is_usable_name(term.name):
            raise OntologyError(
                _("“%s” cannot name a type: use up to 100 characters, without \\, ` or ;.")
                % term.name
            )
        if spellings[fold(term.name)] > 1:
            raise OntologyError(_("“%s” is declared twice.") % term.name)
