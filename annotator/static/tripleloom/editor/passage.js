// A passage with its labels, and the triple list that is tied to it.
import { html, svg } from "./dom.js";
import { draw } from "./drawing.js";
import { hasTriple, mentionId, tripleId, unpack, uses } from "./labels.js";
import { Lines } from "./lines.js";
import { Ontology } from "./ontology.js";

const MARGIN = 48; // below the text: a line of what follows, or what a first triple adds

export class Passage {
  #spare;
  #room = 0;

  constructor(root, { text, ontology }, redraw, spare = 1) {
    this.#spare = spare;
    this.root = root;
    this.ontology = new Ontology(ontology);
    this.box = root.querySelector(".passage");
    this.canvas = svg("svg", { "aria-hidden": "true" });
    this.overlay = svg("svg", { "aria-hidden": "true", class: "overlay" });
    const textBox = html("div", { class: "lines" });
    this.box.replaceChildren(this.canvas, this.overlay, textBox);
    this.lines = new Lines(textBox, text);
    this.lines.wrap();

    new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width || Math.abs(contentRect.width - this.lines.width) < 1) return;
      requestAnimationFrame(() => {
        if (!root.isConnected) return;
        this.lines.wrap();
        redraw();
      });
    }).observe(textBox);
    for (const name of ["pointerover", "focusin"]) {
      root.addEventListener(name, ({ target }) => this.#light(target.closest("[data-lights]")));
    }
    root.addEventListener("pointerleave", () => this.#light(null));
  }

  // Pointing at a triple, in the text or in a list, dims everything else.
  #light(source) {
    const ids = source?.dataset.lights.split(" ") ?? [];
    this.root.classList.toggle("dimmed", ids.length > 0);
    for (const node of this.root.querySelectorAll("[data-id]")) {
      node.classList.toggle("lit", ids.includes(node.dataset.id));
    }
  }

  draw(marks, arcs) {
    this.#room = draw(this.canvas, this.lines, marks, arcs, this.#spare);
    this.#light(null);
  }

  // Closes up the lines of a text that would run out of its sheet. Returns whether it did.
  fit(sheet) {
    const bottom = (node) => node.getBoundingClientRect().bottom;
    const over = bottom(this.box) + MARGIN - bottom(sheet) + sheet.scrollTop;
    if (sheet.scrollHeight <= sheet.clientHeight || over <= 0 || !this.#room) return false;
    this.#spare = Math.max(0, 1 - over / this.#room);
    return true;
  }

  mark(mention, flags = {}, label = undefined) {
    const type = this.ontology.types.get(mention.type);
    const attributes = { "data-id": mentionId(mention) };
    return { ...mention, label: label ?? type?.label ?? "", colour: type?.colour, flags, attributes };
  }

  arc(triple, prefix, flags = {}) {
    const { label, colour, symmetric } = this.ontology.relations.get(triple.relation);
    return { ...triple, label: `${prefix} ${label}`.trim(), colour, symmetric, flags, attributes: this.ties(triple) };
  }

  ties(triple) {
    const ids = [tripleId(triple), mentionId(triple.head), mentionId(triple.tail)];
    return { "data-id": ids[0], "data-lights": ids.join(" ") };
  }

  spell(mention, withType = false) {
    const type = this.ontology.types.get(mention.type);
    const name = html("span", { class: "name", colour: type?.colour }, this.lines.name(mention));
    return withType && type ? html("span", {}, name, html("small", {}, type.label)) : name;
  }

  spellTriple({ head, relation, tail }, withTypes = false) {
    const { label, symmetric } = this.ontology.relations.get(relation);
    const link = html("span", { class: "link" }, ` ${label} ${symmetric ? "↔" : "→"} `);
    return html("span", { class: "triple" }, this.spell(head, withTypes), link, this.spell(tail, withTypes));
  }
}

// The same, to read and not to change. `marked` triples stand out from the rest.
customElements.define("labelled-text", class extends HTMLElement {
  connectedCallback() {
    const state = JSON.parse(this.dataset.state);
    const [labels, marked] = [state.labels, state.marked].map(unpack);
    const list = this.querySelector("ol");
    const show = () => passage.draw(
      labels.mentions.map((m) => passage.mark(m, { selected: marked.triples.some((t) => uses(t, m)) })),
      labels.triples.map((t, i) => passage.arc(t, i + 1, { selected: hasTriple(marked, t) })),
    );
    const passage = new Passage(this, state, show, 0);
    show();
    list.replaceChildren(...labels.triples.map((triple) => {
      const differs = hasTriple(marked, triple);
      const note = differs && html("span", { class: "badge warn" }, list.dataset.marked);
      return html("li", passage.ties(triple), passage.spellTriple(triple, true), note);
    }));
  }
});
