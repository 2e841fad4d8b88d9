// The next item waits, drawn but hidden, so that a key shows it without a trip to the server.
// The saved one stays in the page until the server has committed it, and comes back if it has not.
import { FAILURES } from "../failures.js";

const work = document.getElementById("work");
// Well within the hour that an annotator's claim lasts, or the ten minutes of a reviewer's hold.
const isFresh = ({ since, dataset }) => Date.now() - since < (dataset.annotation ? 30 : 5) * 60 * 1000;

let saving = null; // {behind, shown, heldBack}, while a save is under way out of sight

const say = (editor, text) => editor?.querySelector("[id^=saved-]").replaceChildren(text);

function show(editor, instead, changeAddress) {
  instead.classList.add("waiting");
  editor.classList.remove("waiting");
  editor.takeFocus();
  // With this state, htmx reloads the page on Back.
  if (editor.address) changeAddress.call(history, { htmx: true }, "", editor.address);
}

work.addEventListener("htmx:configRequest", ({ detail, target }) => {
  const next = work.querySelector(".bench.waiting");
  if (!target.matches("[data-saves]") || !next || !isFresh(next)) return;
  detail.parameters.shown = next.dataset.annotation ?? next.dataset.passage;
  saving = { behind: target.closest(".bench"), shown: next };
  say(next, next.words.saving);
  show(next, saving.behind, history.pushState);
});

// Nothing else is sent until that save is answered, so a failure is never buried.
work.addEventListener("htmx:confirm", (event) => {
  if (!saving) return;
  event.preventDefault();
  if (saving.shown.contains(event.target)) saving.heldBack = event.detail.issueRequest;
});

work.addEventListener("htmx:beforeOnLoad", ({ detail, target }) => {
  if (!saving?.behind.contains(target) || detail.xhr.status !== 200) return;
  const { heldBack } = saving;
  saving = null;
  if (heldBack) setTimeout(heldBack);
});

for (const name of FAILURES) {
  work.addEventListener(name, ({ target }) => {
    if (target.matches("[data-saves]")) say(target.closest(".bench"), "");
    if (!saving?.behind.contains(target)) return;
    show(saving.behind, saving.shown, history.replaceState);
    saving = null;
  });
}

addEventListener("beforeunload", (event) => saving && event.preventDefault());
