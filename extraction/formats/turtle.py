"""RDF: the ontology in OWL, each fact as a triple, and a statement that holds its provenance."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import quote

import rdflib
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Literal, URIRef
from rdflib.collection import Collection

from extraction.batching import batched
from extraction.formats.graph import Edge, Graph, Node, Term

_PROVENANCE = rdflib.Namespace("urn:tripleloom:provenance:")
_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "skos": SKOS, "source": _PROVENANCE}
_NOT_IN_AN_IRI = re.compile(r"[^\w.-]")


def write(graph: Graph) -> Iterator[bytes]:
    """rdflib would hold the whole graph to write it, so it writes the facts term by term."""
    names = _Names(graph.project)
    yield "".join(f"@prefix {short}: <{long}> .\n" for short, long in _PREFIXES.items()).encode()
    yield _ontology(graph, names).serialize(format="turtle", encoding="utf-8")
    for nodes in batched(graph.nodes()):
        yield "".join(_node(node, names) for node in nodes).encode()
    for edges in batched(graph.edges()):
        yield "".join(_edge(edge, names) for edge in edges).encode()


class _Names:
    def __init__(self, project: str) -> None:
        self.base = f"urn:tripleloom:{project}"
        self.term = cache(self.of)

    def of(self, kind: str, *names: str) -> URIRef:
        parts = (_NOT_IN_AN_IRI.sub(lambda found: quote(found[0], safe=""), n) for n in names)
        return URIRef(":".join((self.base, kind, *parts)))


def _ontology(graph: Graph, names: _Names) -> rdflib.Graph:
    rdf = rdflib.Graph()
    rdf.add((URIRef(names.base), RDF.type, OWL.Ontology))
    for term in graph.types:
        _describe(rdf, names.of("type", term.name), OWL.Class, term)
    for number, term in enumerate(graph.relations):
        relation = names.of("relation", term.name)
        _describe(rdf, relation, OWL.ObjectProperty, term)
        pairs = graph.schema.pairs[term.name]
        if term.name in graph.schema.symmetric:
            rdf.add((relation, RDF.type, OWL.SymmetricProperty))
            pairs |= {(tail, head) for head, tail in pairs}
        for end, side in enumerate((RDFS.domain, RDFS.range)):
            types = [names.of("type", name) for name in sorted({pair[end] for pair in pairs})]
            if types:
                rdf.add((relation, side, _any_of(rdf, types, f"r{number}e{end}")))
    return rdf


def _describe(rdf: rdflib.Graph, subject: URIRef, kind: URIRef, term: Term) -> None:
    rdf.add((subject, RDF.type, kind))
    rdf.add((subject, RDFS.label, Literal(term.name)))
    for predicate, wordings in ((RDFS.label, term.labels), (RDFS.comment, term.definitions)):
        for language, wording in wordings.items():
            if wording:
                rdf.add((subject, predicate, Literal(wording, lang=language)))


def _any_of(rdf: rdflib.Graph, types: list[URIRef], name: str) -> URIRef | BNode:
    if len(types) == 1:
        return types[0]
    union, members = BNode(name), BNode(f"{name}members")
    rdf.add((union, RDF.type, OWL.Class))
    rdf.add((union, OWL.unionOf, Collection(rdf, members, list(types)).uri))
    return union


def _node(node: Node, names: _Names) -> str:
    said = [f"a {names.term('type', node.type).n3()}", f"rdfs:label {_text(node.name)}"]
    said += [f"skos:altLabel {_text(alias)}" for alias in node.aliases]
    return _about(names.of("entity", node.id), said)


def _edge(edge: Edge, names: _Names) -> str:
    head, tail = (names.of("entity", end).n3() for end in (edge.head_id, edge.tail_id))
    relation = names.term("relation", edge.relation).n3()
    said = [f"a rdf:Statement ; rdf:subject {head} ; rdf:predicate {relation} ; rdf:object {tail}"]
    for key in ("evidence", "file", "page", "line", "quote"):
        if value := getattr(edge, key):
            said.append(f"source:{key} {_text(value) if isinstance(value, str) else value}")
    fact = names.of("fact", edge.head_id, edge.relation, edge.tail_id)
    return f"{head} {relation} {tail} .\n{_about(fact, said)}"


def _about(subject: URIRef, said: Iterable[str]) -> str:
    return f"{subject.n3()} " + " ;\n    ".join(said) + " .\n\n"


def _text(value: str) -> str:
    return Literal(value).n3()
