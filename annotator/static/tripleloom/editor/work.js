// The labels being edited, with their history and whatever is picked at the moment.
import * as Labels from "./labels.js";

const { sameMention, sameSpan, tripleId } = Labels;

export class Work {
  picks = []; // the head, then the tail; a new span has the type null
  open = null; // {readings, replaces}: a triple that still leaves a choice
  selected = null; // a triple
  last = null; // the latest triple, whose head or tail the next may share
  marked = []; // the last two mentions, if each has just been marked alone
  #past = [];
  #future = [];

  // decisions: on a dispute's differences, or on the proposals under review.
  constructor(ontology, labels, decisions, changed) {
    Object.assign(this, { ontology, labels, decisions, changed });
  }

  get canUndo() { return this.unfinished || this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }
  get unfinished() { return Boolean(this.open) || this.picks.some((pick) => !this.has(pick)); }

  has(mention) {
    return Labels.hasMention(this.labels, mention);
  }

  commit(labels, decisions = this.decisions) {
    const triples = labels.triples.map((triple) => this.ontology.canonical(triple));
    labels = Labels.adding({ ...labels, triples: [] }, { triples });
    if (Labels.fingerprint(labels) !== Labels.fingerprint(this.labels) || decisions !== this.decisions) {
      this.#past.push({ labels: this.labels, decisions: this.decisions });
      this.#future = [];
    }
    this.#become({ labels, decisions });
  }

  // After a wrong drag, that drag is what is to be undone.
  undo() {
    if (this.unfinished) this.cancel();
    else this.#travel(this.#past, this.#future);
  }

  redo() { this.#travel(this.#future, this.#past); }

  #travel(from, to) {
    if (!from.length) return;
    to.push({ labels: this.labels, decisions: this.decisions });
    this.#become(from.pop());
  }

  #become(state) {
    Object.assign(this, state, { marked: [] });
    this.letGo();
    if (this.last && !Labels.hasTriple(this.labels, this.last)) this.last = null;
    this.changed();
  }

  pick(mention) {
    const [head] = this.picks;
    this.selected = this.open = null;
    if (!head) this.picks = [mention];
    else if (sameSpan(head, mention)) this.picks = sameMention(head, mention) ? [] : [mention];
    else {
      this.picks = [head, mention];
      this.narrow(this.ontology.readingsEitherWay(head, mention));
    }
  }

  // A lone legal choice is taken.
  narrow(readings, replaces = this.open?.replaces) {
    if (readings.length !== 1) {
      this.open = { readings, replaces };
      return;
    }
    const [triple] = readings;
    const { labels } = this;
    this.commit(replaces ? Labels.replacingTriple(labels, replaces, triple) : Labels.adding(labels, { triples: [triple] }));
    // Selected, so that a relation key pressed from habit lands on this triple and on nothing else.
    this.select(this.ontology.canonical(triple));
  }

  select(triple) {
    this.letGo();
    this.selected = this.last = triple;
  }

  letGo() {
    Object.assign(this, { picks: [], open: null, selected: null });
  }

  isSelected(triple) {
    return Boolean(this.selected) && tripleId(this.selected) === tripleId(triple);
  }

  cancel() {
    this.picks = this.picks.slice(0, -1);
    this.open = this.selected = null;
  }

  mayChange(mention, change) {
    return !this.has(mention) || this.ontology.mayBecome(this.labels, mention, { ...mention, ...change });
  }

  retype(mention, type) {
    const typed = { ...mention, type };
    const { labels, marked } = this;
    if (this.has(mention)) this.commit(Labels.replacingMention(labels, mention, typed));
    else {
      this.commit(Labels.adding(labels, { mentions: [typed] }));
      this.marked = [...marked.slice(-1), typed];
    }
  }

  resize(mention, span) {
    const resized = { ...mention, ...span };
    if (this.has(mention)) this.commit(Labels.replacingMention(this.labels, mention, resized));
    this.picks = [resized];
  }
}
