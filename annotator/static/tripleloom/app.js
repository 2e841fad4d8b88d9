// On every page: shortcuts, dialogs, and what a failed request looks like.
import "./failures.js";
import "./keys.js";

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  if (target.closest("[data-closes]")) target.closest("dialog").close();
});

// The second half of a double click would land on the next passage's button, unseen.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("[data-once]")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input[readonly]")) target.select();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Signing in again changes the token, so it is read for each request and not from the page.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = document.cookie.match(/tripleloom_csrf=([^;]*)/)?.[1] ?? "";
});
