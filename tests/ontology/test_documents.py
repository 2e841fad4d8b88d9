import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from extraction.text.names import fold
from ontology import building, diagram, editing, spec
from ontology.catalogue import catalogue_of
from ontology.plan import Plan
from ontology.spec import OntologySpec, RelationSpec, TermSpec, Wording, grouped
from ontology.summary import edits

words = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r"), max_size=8)
names = st.lists(words.filter(spec.is_usable_name), min_size=1, max_size=3, unique_by=fold)


@st.composite
def ontologies(draw):
    types = draw(names)
    pairs = st.lists(st.tuples(st.sampled_from(types), st.sampled_from(types)), max_size=4)
    return OntologySpec(
        entity_types=tuple(
            TermSpec(name, retired=draw(st.booleans()), zh=Wording(definition=draw(words)))
            for name in types
        ),
        relations=tuple(
            RelationSpec(name, symmetric=draw(st.booleans()), pairs=grouped(draw(pairs)))
            for name in draw(names)
        ),
    )


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(ontologies())
def test_an_ontology_comes_back_from_its_file_unchanged(db, wanted):
    catalogue = catalogue_of(building.create(wanted, "zh"))
    stored = editing.spec_of(catalogue)
    assert [t.zh for t in stored.entity_types] == [t.zh for t in wanted.entity_types]
    assert [set(r.each_pair()) for r in stored.relations] == [
        set(r.each_pair()) for r in wanted.relations
    ]
    assert spec.parse(spec.write(stored)) == stored
    assert edits(Plan(catalogue, stored), ()) == []


def test_a_file_renames_and_merges_by_former_names(db):
    catalogue = catalogue_of(building.create(spec.preset("supplier-network"), "en"))
    wanted = spec.parse("""entity_types = [
        {name = "Firm", formerly = ["organization"]}, {name = "Product", formerly = ["Model"]}]""")
    found = edits(Plan(catalogue, wanted), ())
    assert {("rename", "Firm", "Organization"), ("merge", "Product", "Model")} < set(found)


def test_two_types_can_swap_keys(db):
    ontology = building.create(spec.preset("supplier-network"), "en")
    wanted = editing.spec_of(catalogue_of(ontology))
    for name, key in (("Product", "m"), ("Model", "p")):
        wanted = editing.changing(wanted, "entity_types", name, {"key": key})
    building.apply(ontology, Plan(catalogue_of(ontology), wanted))
    assert [term.key for term in catalogue_of(ontology).types] == ["o", "m", "p"]


def test_same_as_is_symmetric(db):
    relation = catalogue_of(building.create(spec.preset("supplier-network"), "en")).relations
    assert [term.name for term in relation if term.same_as and term.symmetric] == ["Same_as"]


@pytest.mark.parametrize("name", spec.PRESETS)
def test_the_diagram_shows_exactly_the_allowed_pairs(db, name):
    catalogue = catalogue_of(building.create(spec.preset(name), "zh"))
    drawn = [
        (head.term.pk, link.box.term.pk, tail.term.pk)
        for relation in catalogue.relations
        for link in diagram.draw(catalogue, relation).links
        for head in link.heads
        for tail in link.tails
    ]
    assert sorted(drawn) == sorted(catalogue.pair_ids)
