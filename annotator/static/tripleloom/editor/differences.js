// A dispute's differences, decided one after the other.
import { row } from "./choices.js";
import { button, classes, html } from "./dom.js";
import { adding, hasMention, hasTriple, overlap, replacingMention, unpack, uses, withoutTriple } from "./labels.js";

export class Differences {
  #wanted = 0;

  // For each difference, the labels that were taken, or null while it is undecided.
  static decisions({ differences = [] }) {
    return differences.map(() => null);
  }

  constructor({ differences = [] }, passage, work, words) {
    Object.assign(this, { passage, work, words });
    this.all = differences.map(({ options, ...rest }) => ({
      ...rest, options: options.map((option) => ({ ...option, labels: unpack(option.labels) })),
    }));
  }

  // Its index, or -1 when all are decided.
  get current() {
    const { decisions } = this.work;
    return decisions[this.#wanted] === null ? this.#wanted : decisions.indexOf(null);
  }

  get blocking() {
    return this.current >= 0;
  }

  // Where an option marks a mention differently from what is accepted by now, it is also
  // offered with the accepted one. Nothing is ever changed unasked.
  get #options() {
    const { ontology, labels: accepted } = this.work;
    const given = this.all[this.current]?.options ?? [];
    const adjusted = given.flatMap((option) => {
      let { labels } = option;
      for (const own of labels.triples.length ? labels.mentions : []) {
        const rival = accepted.mentions.find((m) => overlap(m, own) && !hasMention(labels, m));
        if (rival && !hasMention(accepted, own) && ontology.mayBecome(labels, own, rival)) {
          labels = replacingMention(labels, own, rival);
        }
      }
      const known = [accepted, ...given.map((other) => other.labels)];
      const isNew = known.every((other) => labels.triples.some((triple) => !hasTriple(other, triple)));
      return isNew ? [{ labels, who: `${option.who}, ${this.words.adjusted}` }] : [];
    });
    return [...given, ...adjusted];
  }

  #decide(taken) {
    const { work, current } = this;
    // A restored draft may already hold an option that is now turned down.
    const offered = this.all[current].options.flatMap(({ labels }) => labels.triples);
    const rest = offered.filter((triple) => hasTriple(work.labels, triple)).reduce(withoutTriple, work.labels);
    this.#wanted = 0;
    work.commit(adding(rest, taken), work.decisions.with(current, taken));
  }

  #spell({ mentions, triples }, withTypes) {
    const loose = mentions.filter((mention) => !triples.some((triple) => uses(triple, mention)));
    return html("span", { class: "stack" },
      triples.map((triple) => this.passage.spellTriple(triple, withTypes)),
      loose.map((mention) => this.passage.spell(mention, true)));
  }

  choices(besideOthers) {
    if (besideOthers || this.current < 0) return null;
    const { kinds, without } = this.all[this.current];
    const options = this.#options;
    const option = (key, labels, content, who) =>
      button([content, who && html("small", { class: "who" }, who)], { key, class: "option", "data-once": true, action: () => this.#decide(labels) });
    const none = html("span", {}, options.length > 1 ? this.words.neither : this.words.leaveOut);
    return [row(html("span", { class: "badge warn" }, kinds), html("div", { class: "options" },
      options.map(({ labels, who }, i) => option(String(i + 1), labels, this.#spell(labels, true), who)),
      option("0", unpack(), none, without)))];
  }

  // The current difference's options, dashed, in the text.
  ghosts(besideOthers) {
    const { passage, work } = this;
    const options = besideOthers ? [] : this.#options;
    const { mentions } = options.reduce((all, { labels }) => adding(all, labels), unpack());
    return {
      marks: mentions.filter((m) => !work.has(m)).map((m) => passage.mark(m, { ghost: true, selected: true })),
      arcs: options.flatMap(({ labels }, i) =>
        labels.triples.map((t) => passage.arc(t, `[${i + 1}]`, { ghost: true, selected: true }))),
    };
  }

  items() {
    return this.all.map(({ kinds, options }, index) => {
      const taken = this.work.decisions[index];
      const struck = taken?.mentions.length === 0;
      const goTo = () => {
        this.#wanted = index;
        this.work.letGo();
      };
      const sign = !taken ? "?" : struck ? "✗" : "✓";
      const badge = html("span", { class: classes({ badge: true, warn: !taken }) }, `${sign} ${kinds}`);
      const content = [badge, this.#spell(taken && !struck ? taken : options[0].labels, false)];
      const attributes = { action: goTo, disabled: Boolean(taken), class: classes({ struck }) };
      return html("li", {}, button(content, { ...attributes, "aria-current": index === this.current && "true" }));
    });
  }
}
