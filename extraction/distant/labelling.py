"""Labels: what people said of an instance, else what the graph says of its bag."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np

from extraction.distant.arrays import Flags
from extraction.distant.candidates import Candidates, allowed_classes
from extraction.distant.curation import Curation, Roots
from extraction.distant.finding import Find, find_matches
from extraction.distant.matching import Matcher, clearly_typed, entity_of, folded_fact
from extraction.distant.memory import Memory, match_again
from extraction.distant.pairing import Reach
from extraction.distant.watch import Watch, unwatched
from extraction.text.names import fold
from extraction.types import Entity, Example, Fact, Kind, Schema, Triple, added_kinds

Statement = TypeVar("Statement", Fact, Triple)


@dataclass(frozen=True)
class DistantSet:
    """Columns are the schema's relations. A bag that holds no fact is NA, which is a guess."""

    matcher: Matcher
    aliases: Roots
    memory: Memory
    candidates: Candidates
    holds: Flags  # [bags, relations]
    accepted: Flags  # [instances, relations]
    denied: Flags  # [instances, relations]: rejected, or absent from a complete passage
    distant: Flags  # [instances]: takes its bag's label, since nobody has spoken for or against it
    added: frozenset[Kind]  # to the ontology, after some of the passages were completed

    def instance_classes(self) -> Flags:
        """[instances, NA and the relations]. None is set where a rejection leaves it open."""
        instances, types = self.candidates.instances, self.candidates.mentions.type
        related = self.accepted | (self.holds[instances.bag] & self.distant[:, None])
        allowed = allowed_classes(self.candidates.schema)[:, :, 1:]
        ruled_out = self.denied | ~allowed[types[instances.head], types[instances.tail]]
        unrelated = ~related.any(axis=1) & (self.distant | ruled_out.all(axis=1))
        return np.column_stack([unrelated, related])

    def taught_kinds(self) -> set[Kind]:
        """Those of which some instance has a person's triple or a fact."""
        schema, (head, tail, _) = self.candidates.schema, self.candidates.instances
        instances, relations = np.nonzero(self.instance_classes()[:, 1:])
        types, names = self.candidates.mentions.type, schema.entity_types
        kinds = np.unique([types[head[instances]], relations, types[tail[instances]]], axis=1)
        return {(names[h], schema.relations[r], names[t]) for h, r, t in kinds.T.tolist()}

    def bags_of_added_kinds(self) -> Flags:
        """[bags]: those whose two types an added kind relates."""
        candidates = self.candidates
        names, types = candidates.schema.entity_types, candidates.mentions.type
        added = np.zeros((len(names), len(names)), dtype=bool)
        for head_type, _, tail_type in self.added:
            added[names.index(head_type), names.index(tail_type)] = True
        head, tail, _bag = (column[candidates.bag_starts[:-1]] for column in candidates.instances)
        flags: Flags = added[types[head], types[tail]]
        return flags

    def held_out_bags(self, seed: int) -> Flags:
        """A quarter of the pairs with a fact and a quarter of the rest, in both directions."""
        ends = np.sort(self.candidates.entities_of_bags(), axis=0)
        _, firsts, pair = np.unique(ends, axis=1, return_index=True, return_inverse=True)
        leader = firsts[pair]  # of each bag and its mirror image
        has_fact = np.isin(firsts, leader[self.holds.any(axis=1)])
        random = np.random.default_rng(seed)
        drawn = [random.permutation(np.sort(firsts[kind])) for kind in (has_fact, ~has_fact)]
        return np.isin(leader, np.concatenate([kind[: len(kind) // 4] for kind in drawn]))


def label(
    corpus: Sequence[Example],
    facts: Collection[Fact],
    schema: Schema,
    reach: Reach,
    watch: Watch = unwatched,
    *,
    excluded: Collection[str] = (),
    earlier: Memory | None = None,
    curation: Curation | None = None,
    find: Find = find_matches,
) -> DistantSet:
    """`excluded` names are not looked for. With an `earlier` memory, only changes are matched."""
    graph = set(map(folded_fact, facts))
    graph.update(_fact(t, example.text) for example in corpus for t in example.labels.triples)
    curation = curation or Curation()
    roots, unwanted = Roots.of(curation.aliases), set(map(fold, excluded))
    names = clearly_typed(chain(_uses_of_names(corpus, graph), curation.names))
    matcher = Matcher([entity for entity in names if entity.name not in unwanted])
    memory = match_again(corpus, matcher, schema, reach, earlier, watch, find)
    candidates = Candidates.of(memory.matches, [example.text for example in corpus], schema, roots)
    retracted = _both_ways(map(roots.fact, map(folded_fact, curation.retracted)), schema)
    holds = _facts_by_bag(candidates, set(map(roots.fact, graph)).difference(retracted))
    judgements = _judgements(candidates, corpus, roots)
    return DistantSet(matcher, roots, memory, candidates, holds, *judgements, added_kinds(corpus))


def _fact(triple: Triple, text: str) -> Fact:
    return folded_fact(triple.fact_in(text))


def _uses_of_names(corpus: Sequence[Example], graph: Collection[Fact]) -> Iterator[Entity]:
    for fact in graph:
        yield from (fact.head, fact.tail)
    for example in corpus:
        yield from (entity_of(mention, example.text) for mention in example.labels.mentions)


def _both_ways(statements: Iterable[Statement], schema: Schema) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        if statement.relation in schema.symmetric:
            yield statement._replace(head=statement.tail, tail=statement.head)


def _facts_by_bag(candidates: Candidates, graph: Collection[Fact]) -> Flags:
    schema = candidates.schema
    ids = {entity: index for index, entity in enumerate(candidates.entities)}
    heads, tails = candidates.entities_of_bags()
    bag_keys = heads * len(ids) + tails
    fact_keys: dict[str, list[int]] = {relation: [] for relation in schema.relations}
    for head, relation, tail in _both_ways(graph, schema):
        if head in ids and tail in ids and schema.allows(head.type, relation, tail.type):
            fact_keys[relation].append(ids[head] * len(ids) + ids[tail])
    holds = np.zeros((len(heads), len(schema.relations)), dtype=bool)
    for column, keys in enumerate(fact_keys.values()):
        holds[:, column] = np.isin(bag_keys, keys)
    return holds


def _judgements(
    candidates: Candidates, corpus: Sequence[Example], roots: Roots
) -> tuple[Flags, Flags, Flags]:
    """`accepted`, `denied` and `distant`."""
    schema = candidates.schema
    count = len(candidates.instances.bag)
    accepted, denied, doubted = np.zeros((3, count, len(schema.relations)), dtype=bool)
    passages = candidates.passages_of(np.arange(count))
    order = np.argsort(passages, kind="stable")
    bounds = np.searchsorted(passages[order], np.arange(len(corpus) + 1))
    for passage, example in enumerate(corpus):
        text, labels, rejected, complete, _ = example
        if not (labels.triples or rejected or complete):
            continue
        true_places = {triple.place for triple in _both_ways(labels.triples, schema)}
        false_places = {triple.place for triple in _both_ways(rejected, schema)}
        # The same names elsewhere in the passage are not false, but the graph may not claim them.
        false_facts = {roots.fact(_fact(triple, text)) for triple in _both_ways(rejected, schema)}
        instances = order[bounds[passage] : bounds[passage + 1]]
        for instance, (head, tail) in zip(instances, candidates.pairs(instances), strict=True):
            for column, relation in enumerate(schema.relations):
                if not schema.allows(head.type, relation, tail.type):
                    continue
                triple = Triple(head, relation, tail)
                if triple.place in true_places:
                    accepted[instance, column] = True
                elif example.vouches_for(triple) or triple.place in false_places:
                    denied[instance, column] = True
                elif false_facts and roots.fact(_fact(triple, text)) in false_facts:
                    doubted[instance, column] = True
    return accepted, denied, np.count_nonzero(accepted | denied | doubted, axis=1) == 0
