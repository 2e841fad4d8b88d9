// Building elements. Strings always become text nodes, so nobody's text is ever markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false || value === "") continue;
    if (name === "colour") node.style.setProperty("--colour", value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

const CAPS = { Escape: "Esc", Delete: "Del" };

// `key` may name several; the first is the one shown.
export function button(label, { key, action, ...attributes }) {
  const first = key?.split(" ")[0];
  const cap = first && html("kbd", {}, CAPS[first] ?? first.replace("Shift+", "⇧").toUpperCase());
  return html("button", { type: "button", "data-key": key, onclick: action, ...attributes }, cap, label);
}
