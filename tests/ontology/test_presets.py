import pytest

from ontology import building, spec
from ontology.catalogue import catalogue_of


def test_the_default_has_eleven_types_and_six_relations_and_na_is_no_edge(db):
    catalogue = catalogue_of(building.create(spec.preset(spec.DEFAULT_PRESET), "zh"))
    assert (len(catalogue.types), len(catalogue.relations)) == (11, 6)
    assert set(catalogue.relations.by_name) - set(catalogue.schema.relations) == {"NA"}
    assert catalogue.schema.allows("Field", "Have_step", "Mode")


@pytest.mark.parametrize("name", ["supply-chain", "supplier-network", "fault"])
def test_each_type_is_worded_in_both_languages_and_has_a_key(db, name):
    catalogue = catalogue_of(building.create(spec.preset(name), "zh"))
    for term in (*catalogue.types, *catalogue.relations):
        assert all((term.label_zh, term.definition_zh, term.example_zh))
        assert all((term.label_en, term.definition_en, term.example_en))
        assert term.key or term.negative


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("entity_types = 3", "Expected `array`"),
        ("[[entity_types]\n", "line 1"),
        ('entity_types = [{name = "a"}, {name = "Ａ"}]', "declared twice"),
        ('entity_types = [{name = "a;b"}]', "cannot name a type"),
        ('entity_types = [{name = "a", colour = "red;x"}]', "colour"),
        ('entity_types = [{name = "a", key = "1"}]', "a to z"),
        ('entity_types = [{name = "a", key = "k"}, {name = "b", key = "K"}]', "same key"),
        ('entity_types = [{name = "a", zh = {example = "\\u0000"}}]', "example"),
        ('relations = [{name = "a", formerly = ["x"]}, {name = "b", formerly = ["X"]}]', "twice"),
        ('relations = [{name = "r", pairs = [{heads = ["a"], tails = ["a"]}]}]', "undeclared"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(text, message):
    with pytest.raises(spec.OntologyError, match=message):
        spec.parse(text)
