// The graph's pages: the name finder, and ticking.
import "./picture.js";

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-ticks-all]")) {
    for (const box of target.closest("table").querySelectorAll("tbody input")) box.checked = target.checked;
  }
  if (!target.closest(".finder")) target.closest("[data-submits-on-change]")?.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  const finder = event.target.closest(".finder");
  if (!finder || event.isComposing) return;
  const stops = [...finder.querySelectorAll("input, .hit")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  }
  if (event.key === "Enter" && event.target === stops[0]) finder.querySelector("button.hit")?.click();
});
