// A request that failed puts up a banner, which stays until a save succeeds.

export const FAILURES = ["htmx:sendError", "htmx:sendAbort", "htmx:timeout", "htmx:responseError"];

const banner = document.getElementById("failure");
const title = document.title;
let failed = null;

function show({ detail }) {
  const { xhr, requestConfig } = detail;
  if ("optional" in requestConfig.elt.dataset) return;
  const saving = requestConfig.verb !== "get";
  const refused = xhr.status === 409 || xhr.status === 422;
  // With its cookies gone, a request fails the CSRF check before the sign-in is looked at.
  const signedOut = xhr.status === 401 || (xhr.status === 403 && !requestConfig.headers["X-CSRFToken"]);
  const kind = signedOut ? "signed-out" : xhr.status ? "server" : "offline";
  banner.innerHTML = refused ? xhr.responseText : document.getElementById(`failure-${kind}`).innerHTML;
  for (const part of banner.querySelectorAll("[data-if-saving]")) part.hidden = !saving;
  failed = { form: requestConfig.elt, submitter: requestConfig.triggeringEvent?.submitter };
  document.querySelector("dialog[open]")?.close();
  banner.hidden = false;
  document.title = `⚠ ${title}`;
}

for (const name of FAILURES) document.addEventListener(name, show);

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const superseded = detail.target.id === "work" || detail.requestConfig.elt === failed?.form;
  if (detail.xhr.status !== 200 || !superseded) return;
  banner.hidden = true;
  document.title = title;
});

banner.addEventListener("click", ({ target }) => {
  const { retry, overwrite, reload } = target.dataset;
  const editor = failed.form.closest("span-editor");
  if (overwrite !== undefined) editor.overwrite(Number(overwrite), failed.form);
  if (retry !== undefined) failed.form.requestSubmit(failed.submitter);
  if (reload !== undefined) {
    editor?.discardDraft();
    location.reload();
  }
});
