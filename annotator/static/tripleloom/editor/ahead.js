// The next passage waits, drawn but hidden, so that Enter shows it without a trip to the server.
// The saved one stays in the page until the server has committed it, and comes back if it has not.
import { FAILURES } from "../failures.js";

const work = document.getElementById("work");
// Well within the hour that its claim lasts.
const FRESH_MILLISECONDS = 30 * 60 * 1000;

let saving = null; // {behind, shown, heldBack}, while a save is under way out of sight

const say = (editor, text) => editor?.querySelector("[id^=saved-]").replaceChildren(text);

function show(editor, instead, changeAddress) {
  instead.classList.add("waiting");
  editor.classList.remove("waiting");
  editor.takeFocus();
  // With this state, htmx reloads the page on Back.
  changeAddress.call(history, { htmx: true }, "", editor.address);
}

work.addEventListener("htmx:configRequest", ({ detail, target }) => {
  const next = work.querySelector("span-editor.waiting");
  if (!target.matches("[data-saves]") || !next || Date.now() - next.since > FRESH_MILLISECONDS) return;
  detail.parameters.shown = next.dataset.annotation;
  saving = { behind: target.closest("span-editor"), shown: next };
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
    if (target.matches("[data-saves]")) say(target.closest("span-editor"), "");
    if (!saving?.behind.contains(target)) return;
    show(saving.behind, saving.shown, history.replaceState);
    saving = null;
  });
}

addEventListener("beforeunload", (event) => saving && event.preventDefault());
