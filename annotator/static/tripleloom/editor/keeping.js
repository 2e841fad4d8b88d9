// Verdicts go to the server moments after they are given, while the reviewer stays on the passage.

const PAUSE_MILLISECONDS = 400;
// A triple that is still selected is likely to be changed once more.
const EDITING_MILLISECONDS = 5000;

export class Keeping {
  #timer;
  #sent = null; // what the request under way holds
  #afterwards = null;

  constructor(editor, form, status) {
    Object.assign(this, { editor, form, status });
    form.addEventListener("htmx:beforeSend", () => (this.#sent = editor.snapshot()));
    form.addEventListener("htmx:afterRequest", ({ detail }) => {
      const [sent, afterwards] = [this.#sent, this.#afterwards];
      this.#sent = this.#afterwards = null;
      if (!sent) return;
      if (detail.xhr.status === 200) editor.wasSaved(sent, Number(detail.xhr.responseText));
      else status.textContent = "";
      if (afterwards) this.before(afterwards);
    });
  }

  changed() {
    const { editor, status } = this;
    clearTimeout(this.#timer);
    status.textContent = editor.dirty ? editor.words.keeping : editor.words.kept;
    if (editor.dirty) this.#timer = setTimeout(() => this.#send(Date.now()), PAUSE_MILLISECONDS);
  }

  #send(since) {
    const { work, isConnected } = this.editor;
    const editing = (work.selected || work.picks.length) && Date.now() - since < EDITING_MILLISECONDS;
    if (editing || this.#sent) this.#timer = setTimeout(() => this.#send(since), PAUSE_MILLISECONDS);
    else if (isConnected) this.form.requestSubmit();
  }

  // The last save has to name the revision that the one under way will make.
  before(leave) {
    clearTimeout(this.#timer);
    if (this.#sent) this.#afterwards = leave;
    else leave();
  }
}
