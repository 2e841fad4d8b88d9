// On every page: shortcuts, dialogs, menus, and what a failed request looks like.
import "./failures.js";
import "./keys.js";

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  if (target.closest("[data-closes]")) target.closest("dialog").close();
});

function closeMenus(except) {
  for (const open of document.querySelectorAll(".menu[open]")) open.open = open === except;
}

document.addEventListener("click", ({ target }) => closeMenus(target.closest(".menu")));
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());

// navigator.clipboard is missing over plain HTTP, which is how an office reaches the server.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.copied) return;
  target.previousElementSibling.select();
  if (document.execCommand("copy")) target.textContent = target.dataset.copied;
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

// A button far down a list brings the same page back, and the work goes on from there.
// Last, since a browser whose storage is switched off stops here.
const [path, top] = JSON.parse(sessionStorage.place ?? "[]");
sessionStorage.removeItem("place");
if (path === location.pathname) scrollTo({ top });
document.addEventListener("submit", ({ target, defaultPrevented }) => {
  if (!defaultPrevented && target.closest("li, tr")) sessionStorage.place = JSON.stringify([location.pathname, scrollY]);
});
