// Choosing characters, by dragging or with a caret. The text is not an input field,
// so an input method has nothing to compose into and every key reaches the page.
import { keyName } from "../keys.js";
import { svg } from "./dom.js";

const DRAG_PIXELS = 4;

export class Selecting {
  #anchor = 0;
  #caret = null; // shown once the keyboard has been used

  // on: {span(span), point(cell), shape(id)}
  constructor(passage, on) {
    this.passage = passage;
    this.lines = passage.lines;
    this.on = on;
    passage.box.addEventListener("pointerdown", (event) => this.#press(event));
    passage.root.addEventListener("keydown", (event) => this.#key(event));
  }

  #hit({ clientX, clientY }) {
    const { left, top } = this.lines.box.getBoundingClientRect();
    return this.lines.hit(clientX - left, clientY - top);
  }

  #press(down) {
    if (down.button !== 0) return;
    const { box } = this.passage;
    const start = this.#hit(down);
    const shape = !start.inside && down.target.closest("[data-id]")?.dataset.id;
    const dragged = (event) => Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS;
    const spanTo = (event) => {
      const ends = [start.boundary, this.#hit(event).boundary];
      // A short drag inside one character means that character.
      return ends[0] === ends[1] ? start.cell : { start: Math.min(...ends), end: Math.max(...ends) };
    };
    const drag = new AbortController();
    const listen = (name, handler) => box.addEventListener(name, handler, { signal: drag.signal });
    const finish = () => {
      drag.abort();
      this.#caret = null;
      this.show();
    };
    box.setPointerCapture(down.pointerId);
    listen("pointermove", (event) => dragged(event) && this.#shade(spanTo(event)));
    listen("pointercancel", finish);
    listen("pointerup", (event) => {
      this.#anchor = this.#hit(event).boundary;
      finish();
      if (dragged(event)) this.on.span(spanTo(event));
      else if (shape) this.on.shape(shape);
      else if (start.inside) this.on.point(start.cell);
    });
  }

  #key(event) {
    if (event.target !== this.passage.box) return;
    const key = keyName(event).replace("Shift+", "");
    const at = this.#caret ?? this.#anchor;
    const selected = at !== this.#anchor;
    const to = this.#destination(key, at);
    if (to !== undefined) {
      this.#caret = to;
      if (!event.shiftKey) this.#anchor = to;
    } else if (key === " " || (key === "Escape" && selected)) {
      const span = { start: Math.min(at, this.#anchor), end: Math.max(at, this.#anchor) };
      this.#caret = this.#anchor = at;
      if (key === " " && selected) this.on.span(span);
      else if (key === " ") this.on.point(this.lines.cellAt[at] ?? this.lines.cells.at(-1));
    } else return;
    event.preventDefault();
    this.show();
    this.passage.overlay.querySelector(".caret")?.scrollIntoView({ block: "nearest" });
  }

  #destination(key, at) {
    const { lines } = this;
    const cell = lines.cellAt[at] ?? lines.cells.at(-1);
    const edges = () => lines.words.flatMap(({ start, end }) => [start, end]);
    const onRow = (by) => {
      const row = lines.rows[cell.row + by];
      if (!row) return by < 0 ? 0 : lines.length;
      return Math.min(lines.hit(cell.left, row.top + 1).boundary, row.cells.at(-1).start);
    };
    switch (key.replace("Alt+Arrow", "Ctrl+Arrow")) {
      case "ArrowLeft": return lines.step(at, -1);
      case "ArrowRight": return lines.step(at, 1);
      case "Ctrl+ArrowLeft": return edges().findLast((edge) => edge < at) ?? 0;
      case "Ctrl+ArrowRight": return edges().find((edge) => edge > at) ?? lines.length;
      case "ArrowUp": return onRow(-1);
      case "ArrowDown": return onRow(1);
      case "Home": return lines.rows[cell.row].cells[0].start;
      case "End": return lines.rows[cell.row].cells.at(-1).end;
    }
  }

  #shade(span) {
    const { rows, height } = this.lines;
    this.passage.overlay.replaceChildren(...this.lines.pieces(span).map(({ row, left, right }) =>
      svg("rect", { x: left, width: right - left, y: rows[row].top, height })));
  }

  show() {
    const [caret, anchor] = [this.#caret, this.#anchor];
    const { cellAt, cells, rows, height } = this.lines;
    this.passage.overlay.replaceChildren();
    if (caret === null) return;
    if (caret !== anchor) this.#shade({ start: Math.min(caret, anchor), end: Math.max(caret, anchor) });
    const cell = cellAt[caret] ?? cells.at(-1);
    const x = (cellAt[caret] ? cell.left : cell.right) - 1;
    this.passage.overlay.append(svg("rect", { class: "caret", x, width: 2, y: rows[cell.row].top, height }));
  }
}
