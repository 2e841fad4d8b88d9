// <span-editor>: labelling and adjudication. It joins the parts to the page and to the server.
import { choices } from "./choices.js";
import { Differences } from "./differences.js";
import { button, html } from "./dom.js";
import { Draft } from "./draft.js";
import * as Labels from "./labels.js";
import { Passage } from "./passage.js";
import { Selecting } from "./selecting.js";
import { Suggestions } from "./suggestions.js";
import { Work } from "./work.js";

const { mentionId, sameMention, sameSpan, tripleId } = Labels;

customElements.define("span-editor", class extends HTMLElement {
  #listening = new AbortController();

  connectedCallback() {
    const state = JSON.parse(this.dataset.state);
    this.words = document.getElementById("editor-words").dataset;
    this.form = this.querySelector("form[data-saves]");
    this.revision = state.revision;
    this.saved = Labels.unpack(state.labels);
    this.address = this.form.getAttribute("hx-post").split("?")[0];
    this.since = Date.now();
    this.draft = new Draft(this.dataset.shelf, this.address);
    this.passage = new Passage(this, state, () => this.render());
    const undecided = (state.differences ?? []).map(() => null);
    this.work = new Work(this.passage.ontology, this.saved, undecided, () => this.#keepDraft());
    this.suggestions = new Suggestions(state, this.passage, this.work);
    this.differences = new Differences(state, this.passage, this.work, this.words);
    this.selecting = new Selecting(this.passage, {
      span: (span) => this.#act(() => this.#pickSpan(span)),
      point: (cell) => this.#act(() => this.#pickAt(cell)),
      shape: (id) => this.#act(() => this.#pickShape(id)),
    });
    this.#listen();
    this.#restoreDraft();
    this.render();
    this.takeFocus();
  }

  disconnectedCallback() {
    this.#listening.abort();
  }

  takeFocus() {
    this.passage.box.focus({ preventScroll: true });
  }

  #part(name) {
    return this.querySelector(`[data-part=${name}]`);
  }

  #listen() {
    const { work, form, draft } = this;
    const { signal } = this.#listening;
    this.addEventListener("click", ({ target }) => {
      const pressed = target.closest("button");
      if (!pressed || pressed.closest("dialog, form") || pressed.dataset.opens) return;
      const { part } = pressed.dataset;
      if (part?.startsWith("save")) this.#save(part === "save-empty");
      else this.#act({ undo: () => work.undo(), redo: () => work.redo() }[part]);
    });
    form.addEventListener("htmx:configRequest", ({ detail }) => {
      detail.parameters.labels = JSON.stringify(Labels.pack(work.labels));
      detail.parameters.revision = this.revision;
    });
    // An edit made while the save is under way would be lost with the page.
    form.addEventListener("htmx:beforeSend", () => (this.inert = !this.classList.contains("waiting")));
    form.addEventListener("htmx:afterRequest", () => {
      this.inert = false;
      if (this.isConnected) this.takeFocus();
    });
    this.addEventListener("htmx:beforeOnLoad", ({ detail, target }) => {
      if (detail.xhr.status !== 200) return;
      target.closest("dialog")?.close();
      if (target.matches("[data-saves], [data-skips]")) this.discardDraft();
    });
    draft.onOtherTab((discarded) => {
      if (discarded && this.#dirty) this.#keepDraft();
      this.#notify(this.words.otherTab);
    }, signal);
    addEventListener("beforeunload", (event) => draft.unavailable && this.#dirty && event.preventDefault(), { signal });
  }

  #act(change) {
    this.#notify("");
    change?.();
    this.render();
    this.takeFocus();
  }

  #notify(message) {
    this.#part("notice").textContent = message;
  }

  #pickSpan(dragged) {
    const span = this.passage.lines.trimmed(dragged);
    if (!span) return;
    this.work.pick(this.work.labels.mentions.find((mention) => sameSpan(mention, span)) ?? { ...span, type: null });
  }

  // The innermost mention there, or a suggested one; else the Latin word or the one character.
  #pickAt(cell) {
    const covering = (spans) => spans.filter((span) => Labels.overlap(span, cell))
      .sort((a, b) => a.end - a.start - (b.end - b.start))[0];
    const mention = covering(this.work.labels.mentions) ?? covering(this.suggestions.unmarked);
    if (mention) this.work.pick(mention);
    else this.#pickSpan(/^\w/.test(cell.text) ? covering(this.passage.lines.words) : cell);
  }

  #pickShape(id) {
    const { mentions, triples } = this.work.labels;
    const mention = [...mentions, ...this.suggestions.unmarked].find((found) => mentionId(found) === id);
    const triple = triples.find((found) => tripleId(found) === id);
    if (mention) this.work.pick(mention);
    if (triple) this.work.select(triple);
  }

  get #dirty() {
    const { labels, decisions } = this.work;
    return Labels.fingerprint(labels) !== Labels.fingerprint(this.saved) || decisions.some((d) => d !== null);
  }

  #keepDraft() {
    const { labels, decisions } = this.work;
    if (this.#dirty) this.draft.write({ revision: this.revision, labels, decisions });
    else this.draft.discard();
  }

  #restoreDraft() {
    const kept = this.draft.read();
    if (!kept) return;
    const current = this.revision;
    const outdated = kept.revision !== current;
    // With the draft's own revision, saving it over newer work has to be confirmed.
    this.revision = kept.revision;
    this.work.commit(kept.labels, outdated ? this.work.decisions : kept.decisions);
    if (this.#dirty) this.#notify(this.words.restored);
    else this.revision = current;
  }

  discardDraft() {
    this.draft.discard();
    this.#listening.abort();
  }

  overwrite(revision) {
    this.revision = revision;
    this.#keepDraft();
    this.form.requestSubmit();
  }

  #save(sayingNoTriples) {
    const { work, words } = this;
    // In labelling, "no triples" has its own key, so that a second Enter cannot say it.
    const needsSaying = this.#part("save-empty") && !work.labels.triples.length && !sayingNoTriples;
    if (work.unfinished) this.#notify(words.unfinished);
    else if (this.differences.current >= 0) {
      this.#act(() => work.letGo());
      this.#notify(words.undecided);
    } else if (needsSaying) this.#notify(words.empty);
    else this.form.requestSubmit();
  }

  render() {
    const { passage, work, suggestions, differences } = this;
    const { mentions, triples } = work.labels;
    const offered = choices(this);
    const ghosts = offered ? { marks: [], arcs: [] } : differences.ghosts();
    const picked = (mention) => work.picks.some((pick) => sameMention(pick, mention));
    passage.draw(
      [
        ...mentions.map((mention) => passage.mark(mention, { selected: picked(mention) })),
        ...suggestions.marks(),
        ...ghosts.marks,
        ...work.picks.filter((pick) => !work.has(pick)).map((pick) => passage.mark(pick, { selected: true }, "")),
      ],
      [...triples.map((t, i) => passage.arc(t, i + 1, { selected: work.isSelected(t) })), ...ghosts.arcs],
    );
    this.selecting.show();

    const idle = differences.choices() ?? [html("p", { class: "hint" }, this.#part("choices").dataset.hint)];
    this.#part("choices").replaceChildren(...(offered ?? idle).filter(Boolean));
    this.#fill("triples", this.#tripleItems());
    this.#fill("suggestions", suggestions.items());
    this.#fill("differences", differences.items());
    this.#part("undo").disabled = !work.canUndo;
    this.#part("redo").disabled = !work.canRedo;
    this.#part("save-empty")?.toggleAttribute("disabled", triples.length > 0);
    if (ghosts.arcs.length) passage.canvas.querySelector(".arc.ghost").scrollIntoView({ block: "nearest" });
    this.querySelector("aside [aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  #fill(name, items) {
    const list = this.#part(name);
    list?.replaceChildren(...items);
    list?.closest("section").toggleAttribute("hidden", !items.length && !list.dataset.empty);
  }

  #tripleItems() {
    const { passage, work } = this;
    const { triples } = work.labels;
    const at = triples.findIndex((triple) => work.isSelected(triple));
    const [next, previous] = [at + 1, Math.max(at, 0) + triples.length - 1].map((i) => i % triples.length);
    return triples.map((triple, i) => html("li", {}, button([html("b", {}, String(i + 1)), passage.spellTriple(triple)], {
      ...passage.ties(triple),
      "data-key": [i === next && "PageDown", i === previous && "PageUp"].filter(Boolean).join(" "),
      "aria-current": i === at && "true",
      action: () => work.select(triple),
    })));
  }
});
