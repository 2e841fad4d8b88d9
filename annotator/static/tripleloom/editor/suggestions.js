// Known entities and the models' triples, each taken with one key that it keeps for the passage.
import { button, html } from "./dom.js";
import { hasTriple, overlap, unpack } from "./labels.js";

export class Suggestions {
  constructor({ known, proposed }, passage, work) {
    Object.assign(this, { passage, work });
    const keys = [...work.ontology.freeKeys];
    this.triples = unpack(proposed).triples.map((triple) => ({ triple, key: keys.shift() }));
    this.mentions = unpack(known).mentions.map((mention) => ({ mention, key: keys.shift() }));
  }

  // Gone once the annotator has marked those words in another way.
  get #known() {
    const marked = this.work.labels.mentions;
    return this.mentions.filter(({ mention }) => this.work.has(mention) || !marked.some((m) => overlap(m, mention)));
  }

  get unmarked() {
    return this.#known.map(({ mention }) => mention).filter((mention) => !this.work.has(mention));
  }

  marks() {
    return this.#known.filter(({ mention }) => !this.work.has(mention)).map(({ mention, key }) => {
      const mark = this.passage.mark(mention, { ghost: true });
      return { ...mark, label: key ? `[${key.toUpperCase()}] ${mark.label}` : mark.label };
    });
  }

  items() {
    const { passage, work } = this;
    const take = (triple) => () => {
      work.letGo();
      work.narrow([triple]);
    };
    const triples = this.triples.filter(({ triple }) => !hasTriple(work.labels, triple)).map(({ triple, key }) =>
      html("li", {}, button(passage.spellTriple(triple), { key, action: take(triple) })));
    const mentions = this.#known.map(({ mention, key }) =>
      button(passage.spell(mention), { key, action: () => work.pick(mention) }));
    return [...triples, mentions.length && html("li", { class: "chips" }, mentions)].filter(Boolean);
  }
}
