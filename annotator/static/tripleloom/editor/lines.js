// The text as cells, one to a visible character, on lines that the browser has broken.
// This is the edge where JavaScript's UTF-16 units become the server's code points.
import { html } from "./dom.js";

const graphemes = new Intl.Segmenter("zh", { granularity: "grapheme" });
const words = new Intl.Segmenter("zh", { granularity: "word" });

function spansOf(segmenter, text) {
  let end = 0;
  return Array.from(segmenter.segment(text), ({ segment }) => {
    const start = end;
    end += [...segment].length;
    return { start, end, text: segment, blank: !segment.trim() };
  });
}

export class Lines {
  constructor(box, text) {
    this.box = box;
    this.text = text;
    this.points = [...text];
    this.cells = spansOf(graphemes, text.trimEnd());
    this.length = this.cells.at(-1).end;
    this.cellAt = this.cells.flatMap((cell) => Array(cell.end - cell.start).fill(cell));
    for (const cell of this.cells) {
      cell.node = html("span", { "data-at": cell.start }, /[\r\n]/.test(cell.text) ? "\n" : cell.text);
    }
  }

  get words() {
    return (this.foundWords ??= spansOf(words, this.text).filter((word) => !word.blank));
  }

  name({ start, end }) {
    return this.points.slice(start, end).join("");
  }

  // Each line becomes a block, so that it can have as much room for arcs as it needs.
  wrap() {
    this.box.replaceChildren(...this.cells.map((cell) => cell.node));
    const origin = this.box.getBoundingClientRect();
    this.width = origin.width;
    this.height = parseFloat(getComputedStyle(this.box).lineHeight);
    this.rows = [];
    let top = -Infinity;
    for (const cell of this.cells) {
      const rect = cell.node.getClientRects()[0];
      if (!this.rows.length || (rect?.top > top + this.height / 2 && !cell.blank)) {
        this.rows.push({ cells: [] });
        top = rect.top;
      }
      const row = this.rows.at(-1);
      const onRow = rect && rect.top < top + this.height / 2;
      cell.left = onRow ? rect.left - origin.left : row.cells.at(-1).right;
      cell.right = onRow ? rect.right - origin.left : cell.left;
      cell.row = this.rows.length - 1;
      row.cells.push(cell);
    }
    for (const row of this.rows) row.node = html("div", {}, row.cells.map((cell) => cell.node));
    this.box.replaceChildren(...this.rows.map((row) => row.node));
  }

  // One {row, left, right} for each line that the span touches.
  pieces({ start, end }) {
    const [first, last] = [start, end - 1].map((at) => this.cellAt[Math.min(at, this.length - 1)]);
    return this.rows.slice(first.row, last.row + 1).map(({ cells }, i) => ({
      row: first.row + i,
      left: (i === 0 ? first : cells[0]).left,
      right: (first.row + i === last.row ? last : cells.at(-1)).right,
    }));
  }

  // The cell under a point of the box, and the nearest boundary between cells.
  hit(x, y) {
    const distance = (row) => Math.abs(row.top + this.height / 2 - y);
    const row = this.rows.reduce((best, other) => (distance(other) < distance(best) ? other : best));
    const cell = row.cells.find(({ right }) => x < right) ?? row.cells.at(-1);
    const inside = distance(row) <= this.height / 2 && x >= cell.left && x <= cell.right;
    return { cell, inside, boundary: x < (cell.left + cell.right) / 2 ? cell.start : cell.end };
  }

  // The next boundary to the left (-1) or right (1).
  step(offset, direction) {
    return (direction < 0 ? this.cellAt[offset - 1]?.start : this.cellAt[offset]?.end) ?? offset;
  }

  // Without white space at its ends; null if nothing else is left.
  trimmed({ start, end }) {
    const cells = this.cells.filter((cell) => cell.end > start && cell.start < end && !cell.blank);
    return cells.length ? { start: cells[0].start, end: cells.at(-1).end } : null;
  }
}
