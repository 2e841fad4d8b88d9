// Unsaved work, kept in the browser until the server says that it has it.

export class Draft {
  constructor(name) {
    this.key = `tripleloom:${name}`;
  }

  read() {
    return this.#try(() => JSON.parse(localStorage.getItem(this.key)));
  }

  write(content) {
    this.#try(() => localStorage.setItem(this.key, JSON.stringify(content)));
  }

  discard() {
    this.#try(() => localStorage.removeItem(this.key));
  }

  // Storage events come only from other tabs.
  onOtherTab(handler, signal) {
    addEventListener("storage", (event) => event.key === this.key && handler(event.newValue === null), { signal });
  }

  // Storage may be full or switched off. Editing goes on, and leaving the page then asks first.
  #try(use) {
    try {
      return use();
    } catch {
      this.unavailable = true;
      return null;
    }
  }
}
