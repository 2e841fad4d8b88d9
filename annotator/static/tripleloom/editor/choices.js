// The bar under the text. It offers what is legal next, and nothing else.
import { button, html } from "./dom.js";
import { sameSpan, withoutMention, withoutTriple } from "./labels.js";

export const row = (title, ...content) =>
  html("div", { class: "choice-row" }, html("span", { class: "title" }, title), html("div", {}, ...content));

export function choices(editor) {
  const { work, words } = editor;
  const cancel = button(words.cancel, { key: "Escape", class: "quiet", action: () => work.cancel() });
  if (work.open) return question(editor, cancel);
  if (work.picks.length) return forMention(editor, cancel);
  if (work.selected) return forTriple(editor, cancel);
  // In a dispute or in review, the digits and this bar are taken.
  return editor.dataset.annotation && work.marked.length === 2 ? forMarked(editor) : null;
}

// One button for each term that some reading has.
function termButtons(terms, readings, termOf, choose, { modifier = "", current } = {}) {
  return [...terms.values()].flatMap(({ id, label, key, colour }) => {
    const left = readings.filter((reading) => termOf(reading) === id);
    const pressed = current === undefined ? undefined : String(id === current);
    const attributes = { key: key && modifier + key, colour, class: "term", "aria-pressed": pressed };
    return left.length ? [button(label, { ...attributes, action: () => choose(left) })] : [];
  });
}

const relationOf = (reading) => reading.relation;

function question({ work, words, passage }, cancel) {
  const { readings, replaces } = work.open;
  if (!readings.length) return [row(words.noRelation, cancel)];
  const { types, relations } = work.ontology;
  const varies = (termOf) => new Set(readings.map(termOf)).size > 1;
  const ask = (terms, termOf) => termButtons(terms, readings, termOf, (left) => work.narrow(left));
  const { head, tail } = readings[0];
  const bare = (mention) => passage.spell({ ...mention, type: null });
  if (varies(relationOf)) {
    const [first, second] = sameSpan(work.picks[0], head) ? work.picks : work.picks.toReversed();
    const turned = work.ontology.readings(second, first);
    const turn = turned.length && button(words.reverse, { key: "\\", class: "quiet", action: () => work.narrow(turned, replaces) });
    return [row(words.relation, ask(relations, relationOf)), row([bare(head), " → ", bare(tail)], turn, cancel)];
  }
  const end = varies((reading) => reading.head.type) ? "head" : "tail";
  const untyped = { ...readings[0], head: { ...head, type: null }, tail: { ...tail, type: null } };
  return [
    row([words.typeOf, " ", bare(readings[0][end])], ask(types, (reading) => reading[end].type)),
    row("", passage.spellTriple(untyped), cancel),
  ];
}

function forMention({ work, words, passage }, cancel) {
  const { ontology, last, picks: [mention] } = work;
  const sharing = (title, readings, modifier) => readings.length &&
    row(title, termButtons(ontology.relations, readings, relationOf, (left) => work.narrow(left), { modifier }));
  const typings = [...ontology.types.keys()].filter(
    (type) => ontology.types.get(type).offered && work.mayChange(mention, { type }),
  );
  const remove = () => work.commit(withoutMention(work.labels, mention));
  const own = passage.spell(mention);
  return [
    row([own], html("b", {}, words.pickTail), boundaryButtons(work, words, passage.lines, mention),
      work.has(mention) && button(words.remove, { key: "Delete Backspace", class: "quiet", action: remove }), cancel),
    last && sharing([words.sameHead, " ", passage.spell(last.head)], ontology.readings(last.head, mention), ""),
    last && sharing([words.sameTail, " ", passage.spell(last.tail)], ontology.readings(mention, last.tail), "Shift+"),
    row(work.has(mention) ? words.type : words.alone,
      termButtons(ontology.types, typings, (type) => type, ([type]) => work.retype(mention, type),
        { current: work.has(mention) ? mention.type : undefined })),
  ];
}

// People from other tools mark both mentions first, and then expect a relation's key to join them.
function forMarked({ work, words, passage }) {
  const { ontology, marked } = work;
  const readings = ontology.readingsEitherWay(...marked);
  if (!readings.length) return null;
  const { head, tail } = readings[0];
  return [
    row([words.join, " ", passage.spell(head), " → ", passage.spell(tail)],
      termButtons(ontology.relations, readings, relationOf, (left) => work.narrow(left))),
  ];
}

function boundaryButtons(work, words, lines, mention) {
  return [["[", "start", -1], ["]", "start", 1], [",", "end", -1], [".", "end", 1]].map(([key, edge, direction]) => {
    let at = mention[edge];
    let span;
    // White space is stepped over, since no mention starts or ends with it.
    do {
      const next = lines.step(at, direction);
      span = next !== at && lines.trimmed({ ...mention, [edge]: next });
      at = next;
    } while (span && sameSpan(span, mention));
    return button(`${words[edge]} ${direction < 0 ? "←" : "→"}`, {
      key, class: "quiet", "data-repeats": true,
      disabled: !span || !work.mayChange(mention, span),
      action: () => work.resize(mention, span),
    });
  });
}

function forTriple({ work, words, passage }, cancel) {
  const { ontology, labels, selected } = work;
  const { head, relation, tail } = selected;
  const change = (readings) => work.narrow(readings, selected);
  const turned = ontology.rereadings(labels, selected, tail, head);
  const keeping = turned.filter((reading) => reading.relation === relation);
  const reverse = () => {
    work.picks = keeping.length ? [] : [tail, head];
    change(keeping.length ? keeping : turned);
  };
  const remove = () => work.commit(withoutTriple(labels, selected));
  return [
    row(words.relation,
      termButtons(ontology.relations, ontology.rereadings(labels, selected, head, tail), relationOf, change, { current: relation })),
    row("", passage.spellTriple(selected, true),
      [["[", words.head, head], ["]", words.tail, tail]].map(([key, label, mention]) =>
        button(label, { key, class: "quiet", action: () => work.pick(mention) })),
      turned.length && !ontology.relations.get(relation).symmetric &&
        button(words.reverse, { key: "\\", class: "quiet", action: reverse }),
      button(words.remove, { key: "Delete Backspace", class: "quiet", action: remove }), cancel),
  ];
}
