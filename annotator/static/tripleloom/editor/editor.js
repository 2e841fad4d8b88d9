// <span-editor>: labelling, adjudication and review. It joins the parts to the page and to the server.
import { choices } from "./choices.js";
import { Differences } from "./differences.js";
import { button, html } from "./dom.js";
import { Draft } from "./draft.js";
import { Keeping } from "./keeping.js";
import * as Labels from "./labels.js";
import { Passage } from "./passage.js";
import { Proposals } from "./proposals.js";
import { Selecting } from "./selecting.js";
import { Suggestions } from "./suggestions.js";
import { Work } from "./work.js";

const { mentionId, sameMention, sameSpan, tripleId } = Labels;

customElements.define("span-editor", class extends HTMLElement {
  #listening = new AbortController();
  #completing = false;

  connectedCallback() {
    const state = JSON.parse(this.dataset.state);
    this.words = document.getElementById("editor-words").dataset;
    this.form = this.querySelector("form[data-saves]");
    this.revision = state.revision;
    const Questions = state.proposals ? Proposals : Differences;
    this.saved = { labels: Labels.unpack(state.labels), decisions: Questions.decisions(state) };
    this.address = this.form.getAttribute("hx-post");
    this.since = Date.now();
    this.draft = new Draft(this.dataset.shelf, this.address.split("?")[0]);
    this.passage = new Passage(this, state, () => this.render());
    this.work = new Work(this.passage.ontology, this.saved.labels, this.saved.decisions, () => this.#keepDraft());
    this.suggestions = new Suggestions(state, this.passage, this.work);
    this.questions = new Questions(state, this.passage, this.work, this.words);
    this.keeping = state.proposals && new Keeping(this, this.querySelector("[data-keeps]"), this.#part("kept"));
    this.selecting = new Selecting(this.passage, {
      span: (span) => this.#act(() => this.#pickSpan(span)),
      point: (cell) => this.#act(() => this.#pickAt(cell)),
      shape: (id) => this.#act(() => this.#pickShape(id)),
    });
    this.#listen();
    this.#restoreDraft();
    this.render();
    if (this.passage.fit(this.querySelector(".sheet"))) this.render();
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
      if (part?.startsWith("save")) this.#save(part);
      else this.#act({ undo: () => work.undo(), redo: () => work.redo() }[part]);
    });
    this.addEventListener("htmx:configRequest", ({ detail, target }) => {
      if (!target.matches("[data-saves], [data-keeps]")) return;
      const labels = JSON.stringify(Labels.pack(work.labels));
      const verdicts = this.questions.parameters?.(target === form && this.#completing);
      Object.assign(detail.parameters, { labels, revision: this.revision }, verdicts);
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
      if (discarded && this.dirty) this.#keepDraft();
      this.#notify(this.words.otherTab);
    }, signal);
    addEventListener("beforeunload", (event) => draft.unavailable && this.dirty && event.preventDefault(), { signal });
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
    const mention = covering(this.work.labels.mentions) ?? covering(this.#offeredMentions);
    if (mention) this.work.pick(mention);
    else this.#pickSpan(/^\w/.test(cell.text) ? covering(this.passage.lines.words) : cell);
  }

  get #offeredMentions() {
    return [...this.suggestions.unmarked, ...(this.questions.mentions ?? [])];
  }

  #pickShape(id) {
    const { mentions, triples } = this.work.labels;
    const mention = [...mentions, ...this.#offeredMentions].find((found) => mentionId(found) === id);
    const triple = triples.find((found) => tripleId(found) === id);
    if (mention) this.work.pick(mention);
    if (triple) this.work.select(triple);
  }

  snapshot() {
    return { labels: this.work.labels, decisions: this.work.decisions };
  }

  get dirty() {
    const print = ({ labels, decisions }) => Labels.fingerprint(labels) + JSON.stringify(decisions);
    return print(this.work) !== print(this.saved);
  }

  wasSaved(snapshot, revision) {
    Object.assign(this, { saved: snapshot, revision });
    this.#keepDraft();
  }

  #keepDraft() {
    if (this.dirty) this.draft.write({ revision: this.revision, ...this.snapshot() });
    else this.draft.discard();
    this.keeping?.changed();
  }

  #restoreDraft() {
    const kept = this.draft.read();
    if (!kept) return;
    const current = this.revision;
    const outdated = kept.revision !== current;
    // With the draft's own revision, saving it over newer work has to be confirmed.
    this.revision = kept.revision;
    this.work.commit(kept.labels, outdated && !this.keeping ? this.work.decisions : kept.decisions);
    if (this.dirty) this.#notify(this.words.restored);
    else this.revision = current;
  }

  discardDraft() {
    this.draft.discard();
    this.#listening.abort();
  }

  overwrite(revision, form) {
    this.revision = revision;
    this.#keepDraft();
    form.requestSubmit();
  }

  #save(part) {
    const { work, words } = this;
    // In labelling, "no triples" has its own key, so that a second Enter cannot say it.
    const needsSaying = this.#part("save-empty") && !work.labels.triples.length && part !== "save-empty";
    const send = () => {
      this.#completing = part === "save";
      this.form.requestSubmit();
    };
    if (work.unfinished) this.#notify(words.unfinished);
    else if (this.questions.blocking) {
      this.#act(() => work.letGo());
      this.#notify(words.undecided);
    } else if (needsSaying) this.#notify(words.empty);
    else if (this.keeping) this.keeping.before(send);
    else send();
  }

  render() {
    const { passage, work, suggestions, questions } = this;
    const { mentions, triples } = work.labels;
    const offered = choices(this);
    const ghosts = questions.ghosts(Boolean(offered));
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

    const rows = [...(offered ?? []), ...(questions.choices(Boolean(offered)) ?? [])].filter(Boolean);
    const hint = html("p", { class: "hint" }, this.#part("choices").dataset.hint);
    this.#part("choices").replaceChildren(...(rows.length ? rows : [hint]));
    this.classList.toggle("with-rest", questions.rest?.length > 0);
    // While a mention is picked, every letter may be an entity type's.
    this.querySelector("[data-unless-picking]")?.toggleAttribute("inert", work.picks.length > 0);
    this.#fill("triples", this.#tripleItems());
    this.#fill("suggestions", suggestions.items());
    this.#fill("questions", questions.items());
    this.#part("undo").disabled = !work.canUndo;
    this.#part("redo").disabled = !work.canRedo;
    this.#part("save-empty")?.toggleAttribute("disabled", triples.length > 0);
    passage.canvas.querySelector(".arc.ghost.selected")?.scrollIntoView({ block: "nearest" });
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
