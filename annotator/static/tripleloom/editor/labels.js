// Labels are plain values: every change returns new ones, which is all that undo needs.
// A mention is {start, end, type} in code points, and a triple {head, relation, tail}.

export const mentionId = ({ start, end, type }) => `${start}:${end}:${type}`;
export const tripleId = (t) => `${mentionId(t.head)}>${t.relation}>${mentionId(t.tail)}`;
export const sameMention = (a, b) => mentionId(a) === mentionId(b);
export const sameSpan = (a, b) => a.start === b.start && a.end === b.end;
export const overlap = (a, b) => a.start < b.end && b.start < a.end;
export const uses = (triple, mention) =>
  sameMention(triple.head, mention) || sameMention(triple.tail, mention);

export const hasMention = (labels, mention) => labels.mentions.some((m) => sameMention(m, mention));
export const hasTriple = (labels, triple) => labels.triples.some((t) => tripleId(t) === tripleId(triple));

const unique = (items, id) => [...new Map(items.map((item) => [id(item), item])).values()];

export function adding(labels, { mentions = [], triples = [] }) {
  const ends = triples.flatMap(({ head, tail }) => [head, tail]);
  return {
    mentions: unique([...labels.mentions, ...mentions, ...ends], mentionId),
    triples: unique([...labels.triples, ...triples], tripleId),
  };
}

export const withoutMention = (labels, mention) => ({
  mentions: labels.mentions.filter((other) => !sameMention(other, mention)),
  triples: labels.triples.filter((triple) => !uses(triple, mention)),
});

// Its mentions go too, unless another triple has them.
export function withoutTriple(labels, triple) {
  const triples = labels.triples.filter((other) => tripleId(other) !== tripleId(triple));
  const orphan = (mention) => uses(triple, mention) && !triples.some((t) => uses(t, mention));
  return { mentions: labels.mentions.filter((mention) => !orphan(mention)), triples };
}

export function replacingMention(labels, old, replacement) {
  const swap = (mention) => (sameMention(mention, old) ? replacement : mention);
  const triples = labels.triples.map((t) => ({ ...t, head: swap(t.head), tail: swap(t.tail) }));
  return {
    mentions: unique(labels.mentions.map(swap), mentionId),
    triples: unique(triples, tripleId),
  };
}

// The replacement may give the two mentions other types, which then hold in all their triples.
export function replacingTriple(labels, old, replacement) {
  const triples = labels.triples.map((t) => (tripleId(t) === tripleId(old) ? replacement : t));
  return [old.head, old.tail].reduce(
    (changed, end) =>
      replacingMention(changed, end, sameSpan(end, replacement.head) ? replacement.head : replacement.tail),
    { ...labels, triples },
  );
}

export function unpack(packed) {
  const mentions = (packed?.mentions ?? []).map(([start, end, type]) => ({ start, end, type }));
  const triples = (packed?.triples ?? []).map(([head, relation, tail]) => ({
    head: mentions[head], relation, tail: mentions[tail],
  }));
  return { mentions, triples };
}

export function pack({ mentions, triples }) {
  const index = (mention) => mentions.findIndex((other) => sameMention(other, mention));
  return {
    mentions: mentions.map(({ start, end, type }) => [start, end, type]),
    triples: triples.map(({ head, relation, tail }) => [index(head), relation, index(tail)]),
  };
}

export const fingerprint = ({ mentions, triples }) =>
  [...mentions.map(mentionId), ...triples.map(tripleId)].sort().join();
