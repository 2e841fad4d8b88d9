// A dispute's differences, decided one after the other.
import { row } from "./choices.js";
import { button, classes, html } from "./dom.js";
import { adding, hasMention, overlap, replacingMention, unpack, uses } from "./labels.js";

const NONE = -1;

export class Differences {
  #wanted = 0;

  constructor({ differences = [], labels }, passage, work, words) {
    Object.assign(this, { passage, work, words, shared: unpack(labels) });
    this.all = differences.map(({ options, ...rest }) => ({
      ...rest, options: options.map((option) => ({ ...option, labels: unpack(option.labels) })),
    }));
  }

  // Its index, or -1 when all are decided.
  get current() {
    const { decisions } = this.work;
    return decisions[this.#wanted] === null ? this.#wanted : decisions.indexOf(null);
  }

  #decide(choice) {
    const { work, current } = this;
    const decisions = work.decisions.with(current, choice);
    let labels = adding(work.labels, this.all[current].options[choice]?.labels ?? {});
    // A boundary or type that has been ruled out does not come back with another triple.
    decisions.forEach((taken, index) => {
      const { options } = this.all[index];
      const winners = options[taken]?.labels ?? { mentions: [] };
      for (const loser of options.flatMap((option) => option.labels.mentions)) {
        const winner = winners.mentions.find((m) => overlap(m, loser) && !hasMention(this.shared, m));
        const ruledOut = winner && !hasMention(winners, loser) && !hasMention(this.shared, loser);
        if (ruledOut && work.ontology.mayBecome(labels, loser, winner)) labels = replacingMention(labels, loser, winner);
      }
    });
    this.#wanted = 0;
    work.commit(labels, decisions);
  }

  #spell({ mentions, triples }, withTypes) {
    const loose = mentions.filter((mention) => !triples.some((triple) => uses(triple, mention)));
    return html("span", { class: "stack" },
      triples.map((triple) => this.passage.spellTriple(triple, withTypes)),
      loose.map((mention) => this.passage.spell(mention, true)));
  }

  choices() {
    if (this.current < 0) return null;
    const { kinds, options, without } = this.all[this.current];
    const option = (key, choice, content, who) =>
      button([content, who && html("small", { class: "who" }, who)], { key, class: "option", action: () => this.#decide(choice) });
    const none = html("span", {}, options.length > 1 ? this.words.neither : this.words.leaveOut);
    return [row(html("span", { class: "badge warn" }, kinds), html("div", { class: "options" },
      options.map(({ labels, who }, i) => option(String(i + 1), i, this.#spell(labels, true), who)),
      option("0", NONE, none, without)))];
  }

  // The current difference's options, dashed, in the text.
  ghosts() {
    const { passage, work } = this;
    const options = this.all[this.current]?.options ?? [];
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
      const goTo = () => {
        this.#wanted = index;
        Object.assign(this.work, { picks: [], open: null, selected: null });
      };
      const sign = taken === null ? "?" : taken === NONE ? "✗" : "✓";
      const badge = html("span", { class: classes({ badge: true, warn: taken === null }) }, `${sign} ${kinds}`);
      const content = [badge, this.#spell((options[taken] ?? options[0]).labels, false)];
      const attributes = { action: goTo, disabled: taken !== null, class: classes({ struck: taken === NONE }) };
      return html("li", {}, button(content, { ...attributes, "aria-current": index === this.current && "true" }));
    });
  }
}
