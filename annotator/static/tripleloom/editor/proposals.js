// A passage's proposals, judged one after the other.
// One that is judged and not among the labels is rejected. So correcting a triple rejects it.
import { button, classes, html } from "./dom.js";
import { adding, hasMention, hasTriple, overlap, pack, tripleId, unpack } from "./labels.js";

const packed = (triples) => JSON.stringify(pack(adding(unpack(), { triples })));

export class Proposals {
  #wanted = null;

  // The work's decisions are the judged triples.
  static decisions({ proposals }) {
    return proposals.filter(({ judged }) => judged).map(({ labels }) => unpack(labels).triples[0]);
  }

  constructor({ proposals }, passage, work, words) {
    Object.assign(this, { passage, work, words });
    this.all = proposals.map(({ labels, ...rest }) => ({ ...rest, triple: unpack(labels).triples[0] }));
  }

  #isJudged(triple) {
    return hasTriple({ triples: this.work.decisions }, triple);
  }

  get #listed() {
    return this.all.filter(({ triple }) => !hasTriple(this.work.labels, triple));
  }

  get rest() {
    return this.#listed.filter(({ triple }) => !this.#isJudged(triple));
  }

  get #current() {
    return this.#listed.includes(this.#wanted) ? this.#wanted : this.rest[0];
  }

  // A passage may be left at any time.
  get blocking() {
    return false;
  }

  parameters(completing) {
    const { labels, decisions } = this.work;
    return {
      rejected: packed(decisions.filter((triple) => !hasTriple(labels, triple))),
      rest: packed(completing ? this.rest.map(({ triple }) => triple) : []),
      ...(completing && { complete: "yes" }),
    };
  }

  #judge(proposal, accepted) {
    const { work } = this;
    const { triple } = proposal;
    const judged = this.#isJudged(triple) ? work.decisions : [...work.decisions, triple];
    work.commit(adding(work.labels, { triples: accepted ? [accepted] : [] }), judged);
    // Onwards from here, if the reviewer has stepped over some.
    const after = this.rest.find((other) => this.all.indexOf(other) > this.all.indexOf(proposal));
    this.#wanted = after === this.rest[0] ? null : after;
  }

  // With the mentions that the reviewer has already corrected in another triple.
  #adjusted(triple) {
    const { labels, ontology } = this.work;
    const corrected = labels.mentions.filter((m) => !this.all.some(({ triple: t }) => hasMention({ mentions: [t.head, t.tail] }, m)));
    const instead = (own) => (hasMention(labels, own) ? own : (corrected.find((m) => overlap(m, own)) ?? own));
    const other = ontology.canonical({ ...triple, head: instead(triple.head), tail: instead(triple.tail) });
    return tripleId(other) !== tripleId(triple) && ontology.allows(other) && !hasTriple(labels, other) ? other : null;
  }

  // Its keys are letters, which a selected triple leaves free.
  choices(besideOthers) {
    const { passage, work, words } = this;
    const current = this.#current;
    if (!current || (besideOthers && !work.selected)) return null;
    const { triple, scores, known } = current;
    const verdict = (key, label, accepted, more = {}) =>
      button(label, { key, "data-once": true, action: () => this.#judge(current, accepted), ...more });
    const correct = () => {
      this.#judge(current, triple);
      work.select(triple);
    };
    const adjusted = this.#adjusted(triple);
    const changed = adjusted && [adjusted.head, adjusted.tail].filter((m) => !hasMention({ mentions: [triple.head, triple.tail] }, m));
    return [html("div", { class: classes({ question: true, beside: besideOthers }) },
      passage.spellTriple(triple, true),
      !besideOthers && html("small", {}, scores, " ", known && html("span", { class: "badge" }, words.known)),
      html("div", { class: "row" },
        verdict("a", words.accept, triple, { class: "primary" }),
        verdict("r", words.reject, null),
        verdict("c", words.correct, null, { action: correct }),
        adjusted && verdict("s", [words.acceptAs, ...changed.map((mention) => passage.spell(mention))], adjusted)))];
  }

  // The undecided ones, dashed, in the text.
  ghosts(besideOthers) {
    const { passage, work } = this;
    const current = this.#current;
    const shown = [...new Set([...this.rest, current])].filter(Boolean).map(({ triple }) => triple);
    const ends = besideOthers || !current ? unpack() : adding(unpack(), { triples: [current.triple] });
    return {
      marks: adding(unpack(), { triples: shown }).mentions.filter((m) => !work.has(m))
        .map((m) => passage.mark(m, { ghost: true, selected: hasMention(ends, m) })),
      arcs: shown.map((t) => passage.arc(t, "?", { ghost: true, selected: hasTriple(ends, t) })),
    };
  }

  get mentions() {
    return this.rest.flatMap(({ triple }) => [triple.head, triple.tail]);
  }

  items() {
    const { passage, work } = this;
    const listed = this.#listed;
    const at = listed.indexOf(this.#current);
    const [next, previous] = [at + 1, Math.max(at, 0) + listed.length - 1].map((i) => i % listed.length);
    return listed.map((proposal, i) => {
      const { triple, score } = proposal;
      const struck = this.#isJudged(triple);
      const goTo = () => {
        this.#wanted = proposal;
        work.letGo();
      };
      const content = [html("b", {}, struck ? "✗" : "?"), passage.spellTriple(triple), html("span", { class: "score" }, score?.toFixed(2))];
      const keys = work.picks.length ? [] : [i === next && "j", i === previous && "k"];
      return html("li", {}, button(content, {
        ...(!struck && passage.ties(triple)),
        "data-key": keys.filter(Boolean).join(" "),
        "aria-current": i === at && "true",
        class: classes({ struck }),
        action: goTo,
      }));
    });
  }
}
