// Highlights behind the text, types below each line, and arcs above it.
// Each line's labels are stacked into lanes, so that none covers another.
import { classes, svg } from "./dom.js";

const LANE = 17;
const TAG = 16;
const ARC_FOOT = 13;
const GAP = 9;

const pen = document.createElement("canvas").getContext("2d");
const textWidth = (text) => pen.measureText(text).width;

// The shortest get the lanes nearest the text. Returns how many lanes that took.
function stack(items) {
  const lanes = [];
  for (const item of items.toSorted((a, b) => a.to - a.from - (b.to - b.from))) {
    const fits = (lane) => lane.every((other) => other.to + 1 < item.from || item.to + 1 < other.from);
    item.lane = lanes.findIndex(fits);
    if (item.lane < 0) item.lane = lanes.push([]) - 1;
    lanes[item.lane].push(item);
  }
  return lanes.length;
}

// The stretch that a line from left to right takes up, with its label at its middle.
function labelled(left, right, label, width, padding = 0) {
  const half = label ? textWidth(label) / 2 + padding : 0;
  const middle = Math.max(half, Math.min((left + right) / 2, width - half));
  return { left, right, label, half, middle, from: Math.min(left, middle - half), to: Math.max(right, middle + half) };
}

// Arcs that share a mention leave it side by side, in an order in which they do not cross.
function feetOf(lines, arcs) {
  const feet = arcs.flatMap((arc) =>
    [[arc.head, arc.tail], [arc.tail, arc.head]].map(([own, other], isTail) => ({
      arc, isTail, span: `${own.start}:${own.end}`, reach: other.start - own.start,
      ...lines.pieces(own).at(other.start > own.start ? -1 : 0),
    })),
  );
  const order = (a, b) => Math.sign(a.reach) - Math.sign(b.reach) || b.reach - a.reach;
  for (const foot of feet) {
    const shared = feet.filter(({ span, row }) => span === foot.span && row === foot.row).sort(order);
    foot.x = foot.left + ((foot.right - foot.left) * (shared.indexOf(foot) + 1)) / (shared.length + 1);
  }
  return arcs.map((_, i) => feet.slice(2 * i, 2 * i + 2));
}

// An arc between two lines runs off the end of the first and comes in at the start of the second.
function runsOf(lines, arcs) {
  return feetOf(lines, arcs).flatMap((feet) => {
    const [first, second] = feet.sort((a, b) => a.row - b.row || a.x - b.x);
    const run = (row, left, right, ends) =>
      ({ arc: first.arc, row, feet: ends, ...labelled(left, right, first.arc.label, lines.width, 3) });
    if (first.row === second.row) return [run(first.row, first.x, second.x, feet)];
    return [run(first.row, first.x, lines.width + 10, [first]), run(second.row, -10, second.x, [second])];
  });
}

function drawMark({ mark, pieces }, lines) {
  const shapes = pieces.flatMap((piece) => {
    const { top } = lines.rows[piece.row];
    const box = { x: piece.left, width: piece.right - piece.left };
    const under = top + lines.height + (piece.lane ?? 0) * TAG;
    return [
      svg("rect", { class: "wash", ...box, y: top + 1, height: lines.height - 2, rx: 3 }),
      mark.label && svg("rect", { class: "bar", x: box.x + 1, width: Math.max(box.width - 2, 1), y: under - 1, height: 2.5 }),
      piece.label && svg("text", { x: piece.middle, y: under + 12.5 }, piece.label),
    ];
  });
  return svg("g", { class: `mark ${classes(mark.flags)}`, colour: mark.colour, ...mark.attributes }, shapes);
}

function drawRun(run, lines) {
  const { arc, left, right, middle, half } = run;
  const base = lines.rows[run.row].top + 1;
  const y = base - ARC_FOOT - run.lane * LANE - 3;
  const bend = Math.min(6, (right - left) / 2);
  const stands = (x) => run.feet.some((foot) => foot.x === x);
  const path =
    (stands(left) ? `M${left} ${base}V${y + bend}q0 ${-bend} ${bend} ${-bend}` : `M${left} ${y}`) +
    (stands(right) ? `H${right - bend}q${bend} 0 ${bend} ${bend}V${base}` : `H${right}`);
  const arrows = run.feet.filter((foot) => foot.isTail || arc.symmetric);
  const group = (...shapes) =>
    svg("g", { class: `arc ${classes(arc.flags)}`, colour: arc.colour, ...arc.attributes }, ...shapes);
  return [
    group(
      svg("path", { class: "line", d: path }),
      arrows.map(({ x }) => svg("path", { class: "arrow", d: `M${x} ${base}l-3.5 -6h7z` })),
    ),
    group(
      svg("rect", { x: middle - half, y: y - 7.5, width: 2 * half, height: 15, rx: 4 }),
      svg("text", { x: middle, y: y + 4 }, run.label),
    ),
  ];
}

// marks: {start, end, label, colour, flags, attributes}; arcs: the same, with head and tail.
// A line without labels keeps the share `spare` of a lane and a tag free, so that the text seldom
// moves when it gets some. Returns how many pixels all that room is at its fullest.
export function draw(canvas, lines, marks, arcs, spare) {
  pen.font = `11px ${(lines.font ??= getComputedStyle(canvas).fontFamily)}`;
  const laid = marks.map((mark) => ({
    mark,
    pieces: lines.pieces(mark).map((piece, i) => ({
      row: piece.row, ...labelled(piece.left + 2, piece.right - 2, i ? "" : mark.label, lines.width), ...piece,
    })),
  }));
  const tags = laid.flatMap(({ mark, pieces }) => (mark.label ? pieces : []));
  const runs = runsOf(lines, arcs);

  let y = 0;
  let room = 0;
  lines.rows.forEach((row, index) => {
    const height = (items, each) => {
      const lanes = stack(items.filter((item) => item.row === index));
      if (!lanes) room += each;
      return Math.floor((lanes || spare) * each);
    };
    const above = height(runs, LANE) + GAP;
    const below = height(tags, TAG);
    row.node.style.padding = `${above}px 0 ${below}px`;
    row.top = y + above;
    y = row.top + lines.height + below;
  });

  const drawn = runs.map((run) => drawRun(run, lines));
  // Labels last, so that no line runs through one.
  canvas.replaceChildren(
    ...laid.map((item) => drawMark(item, lines)),
    ...drawn.map(([line]) => line),
    ...drawn.map(([, label]) => label),
  );
  return room;
}
