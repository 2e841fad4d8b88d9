// <fact-card>: one candidate fact. Each button fills in the card's form and sends it.
import "./ahead.js";

customElements.define("fact-card", class extends HTMLElement {
  connectedCallback() {
    const form = this.querySelector("form[data-saves]");
    const lead = Object.fromEntries(new FormData(form));
    Object.assign(this, { since: Date.now(), words: this.dataset });
    this.addEventListener("click", ({ target }) => {
      const pressed = target.closest("[data-choice]")?.dataset;
      if (!pressed) return;
      for (const field of form.elements) field.value = pressed[field.name] ?? lead[field.name];
      form.requestSubmit();
    });
  }

  takeFocus() {
    this.focus({ preventScroll: true });
  }
});
