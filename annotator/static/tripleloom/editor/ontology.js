// What the ontology allows. The server checks it all again.
import { replacingMention, sameSpan, tripleId } from "./labels.js";

export class Ontology {
  constructor({ types, relations, pairs }) {
    this.types = new Map(types.map((type) => [type.id, type]));
    this.relations = new Map(relations.map((relation) => [relation.id, relation]));
    this.pairs = pairs;
    this.allowed = new Set(pairs.map(String));
    // Suggestions get the letters that no entity type has, so that no key has two meanings.
    const taken = types.map((type) => type.key);
    this.freeKeys = [..."asdfgqwertzxcvbhjklyuiopnm"].filter((key) => !taken.includes(key));
  }

  allows({ head, relation, tail }) {
    return !sameSpan(head, tail) && this.allowed.has(`${head.type},${relation},${tail.type}`);
  }

  canonical(triple) {
    const { head, relation, tail } = triple;
    const backwards = (tail.start - head.start || tail.end - head.end) < 0;
    return this.relations.get(relation).symmetric && backwards ? { head: tail, relation, tail: head } : triple;
  }

  // Every legal triple from head to tail. A type of null may become any.
  readings(head, tail) {
    if (sameSpan(head, tail)) return [];
    return this.pairs
      .filter(([h, , t]) => (head.type ?? h) === h && (tail.type ?? t) === t)
      .map(([h, relation, t]) => ({ head: { ...head, type: h }, relation, tail: { ...tail, type: t } }));
  }

  // Backwards, if nothing leads from the first to the second.
  readingsEitherWay(first, second) {
    const forwards = this.readings(first, second);
    return forwards.length ? forwards : this.readings(second, first);
  }

  mayBecome(labels, mention, replacement) {
    const unchanged = new Set(labels.triples.map(tripleId)); // these may have a retired type
    const { triples } = replacingMention(labels, mention, replacement);
    return triples.every((triple) => unchanged.has(tripleId(triple)) || this.allows(triple));
  }

  // What an existing triple may turn into. For each relation, as few types change as can be.
  rereadings(labels, triple, head, tail) {
    const others = { ...labels, triples: labels.triples.filter((t) => tripleId(t) !== tripleId(triple)) };
    const changes = (reading) => (reading.head.type !== head.type) + (reading.tail.type !== tail.type);
    const possible = this.readings({ ...head, type: null }, { ...tail, type: null }).filter((reading) =>
      this.mayBecome(replacingMention(others, head, reading.head), tail, reading.tail),
    );
    return possible.filter((reading) =>
      possible.every((rival) => rival.relation !== reading.relation || changes(rival) >= changes(reading)),
    );
  }
}
