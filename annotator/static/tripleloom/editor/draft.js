// Unsaved work, kept in the browser until the server says that it has it.

export class Draft {
  constructor(shelf, address) {
    this.prefix = `tripleloom:${shelf}:`;
    this.key = this.prefix + address;
  }

  // The address of another draft on the same shelf.
  another() {
    const isOther = (key) => key.startsWith(this.prefix) && key !== this.key;
    return this.#try(() => Object.keys(localStorage).find(isOther)?.slice(this.prefix.length));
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

// A draft's claim may have expired, and then no queue leads back to it. This link does.
customElements.define("other-draft", class extends HTMLElement {
  connectedCallback() {
    const address = new Draft(this.dataset.shelf, this.dataset.here).another();
    if (address) Object.assign(this.querySelector("a"), { href: address, hidden: false });
  }
});
