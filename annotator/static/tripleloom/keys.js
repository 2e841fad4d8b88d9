// A shortcut presses the visible button that names it in data-key. So whatever the keyboard
// can do, the mouse can do too.

const BY_POSITION = {
  BracketLeft: "[", BracketRight: "]", Comma: ",", Period: ".", Backslash: "\\",
  Minus: "-", Equal: "=", Semicolon: ";", Slash: "/", Space: " ", NumpadEnter: "Enter",
};

export function keyName(event) {
  const digit = event.code.match(/^Digit(\d)$/)?.[1];
  let key = event.key;
  // An input method hides the key, or turns it into full-width punctuation.
  if (key === "Process" || key === "Unidentified" || /[^\x20-\x7e]/.test(key)) {
    key = BY_POSITION[event.code] ?? event.code.replace(/^(Key|Numpad)/, "");
    if (key === "/" && event.shiftKey) key = "?";
  }
  key = digit ?? (key.length === 1 ? key.toLowerCase() : key);
  const control = event.ctrlKey || event.metaKey;
  const shift = event.shiftKey && (digit || control);
  return `${control ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shift ? "Shift+" : ""}${key}`;
}

document.addEventListener("keydown", (event) => {
  const key = keyName(event);
  const { target } = event;
  if (event.defaultPrevented || target.matches("input, textarea, select")) return;
  if ((key === "Enter" || key === " ") && target.matches("button, a, summary")) return;
  const scope = document.querySelector("dialog[open]") ?? document;
  const button = [...scope.querySelectorAll("[data-key]")].find(
    (found) =>
      found.dataset.key.split(" ").includes(key) && found.offsetParent && !found.closest("[inert], .waiting"),
  );
  if (!button) return;
  event.preventDefault();
  // A key held down must not judge one triple after another.
  if (!event.repeat || "repeats" in button.dataset) button.click();
});

// Focus stays in the text, or the next Enter would press this button again.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest("button[data-key]")) event.preventDefault();
});
