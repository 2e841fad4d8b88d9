// Pan, zoom and expanding, for a picture that the server has drawn.

const READABLE = 0.7; // the smallest scale at which names are easy to read
const PANS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let placesBefore = new Map(); // on the screen, by box, while a picture is being replaced

function centreOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

class GraphPicture extends HTMLElement {
  connectedCallback() {
    this.svg = this.querySelector("svg");
    this.view = this.svg.viewBox.baseVal;
    this.whole = this.svg.getAttribute("viewBox");
    this.boxes = [...this.querySelectorAll("[data-box]")];
    this.pointers = new Map();
    this.svg.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.svg.addEventListener("pointerdown", (event) => this.press(event));
    this.svg.addEventListener("pointermove", (event) => this.drag(event));
    for (const name of ["pointerup", "pointercancel", "pointerleave"]) {
      this.svg.addEventListener(name, ({ pointerId }) => this.pointers.delete(pointerId));
    }
    this.svg.addEventListener("dragstart", (event) => event.preventDefault());
    this.svg.addEventListener("keydown", (event) => this.key(event));
    this.svg.addEventListener("pointerover", ({ target }) => this.spotlight(target.closest("[data-box]")));
    this.svg.addEventListener("pointerleave", () => this.spotlight(null));
    this.addEventListener("click", (event) => this.clicked(event));
    this.showChosen();
    this.glide();
  }

  get scale() {
    return this.svg.getScreenCTM().a;
  }

  pan(x, y) {
    const { scale } = this;
    this.view.x += x / scale;
    this.view.y += y / scale;
  }

  zoom(factor, around = centreOf(this)) {
    const by = Math.min(Math.max(this.scale * factor, 0.1), 4) / this.scale;
    const fixed = new DOMPoint(around.x, around.y).matrixTransform(this.svg.getScreenCTM().inverse());
    this.view.x = fixed.x - (fixed.x - this.view.x) / by;
    this.view.y = fixed.y - (fixed.y - this.view.y) / by;
    this.view.width /= by;
    this.view.height /= by;
  }

  wheel(event) {
    event.preventDefault();
    this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), event);
  }

  press({ pointerId, button, x, y }) {
    if (button === 0) this.pointers.set(pointerId, { x, y });
    this.classList.remove("moving");
  }

  drag({ pointerId, x, y }) {
    const last = this.pointers.get(pointerId);
    // A hand that shakes a little is still clicking.
    if (!last || (!this.matches(".moving") && Math.hypot(x - last.x, y - last.y) < 5)) return;
    this.classList.add("moving");
    this.svg.setPointerCapture(pointerId);
    const [, finger] = [...this.pointers].find(([id]) => id !== pointerId) ?? [];
    const apart = (point) => Math.hypot(point.x - finger.x, point.y - finger.y) || 1;
    if (finger) this.zoom(apart({ x, y }) / apart(last), finger);
    else this.pan(last.x - x, last.y - y);
    this.pointers.set(pointerId, { x, y });
  }

  key(event) {
    const way = PANS[event.key];
    if (!way || event.altKey) return;
    event.preventDefault();
    this.pan(way[0] * 60, way[1] * 60);
  }

  clicked(event) {
    const zoom = event.target.closest("[data-zoom]")?.dataset.zoom;
    if (zoom === "fit") this.svg.setAttribute("viewBox", this.whole);
    else if (zoom) this.zoom(Number(zoom));
    this.classList.remove("moving");
    const box = event.target.closest("[data-box]:not(.more)");
    if (!box || !("expands" in this.dataset) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    htmx.ajax("GET", box.getAttribute("href"), { source: this, target: "#work" });
  }

  spotlight(box) {
    const key = box?.dataset.box;
    const near = new Set([key]);
    for (const line of this.querySelectorAll("[data-ends]")) {
      const ends = line.dataset.ends.split(" ");
      if (ends.includes(key)) ends.forEach((end) => near.add(end));
      line.classList.toggle("far", Boolean(box) && !ends.includes(key));
    }
    for (const other of this.boxes) other.classList.toggle("far", Boolean(box) && !near.has(other.dataset.box));
  }

  // Where the whole would be too small to read, it starts at what was clicked.
  showChosen() {
    const chosen = this.querySelector("[aria-current]");
    if (!chosen || this.scale >= READABLE) return;
    this.zoom(READABLE / this.scale, centreOf(chosen));
    const [from, to] = [centreOf(this), centreOf(chosen)];
    this.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
  }

  // Boxes move from where they were, so that the eye can follow them.
  glide() {
    if (!placesBefore.size || calm.matches) return;
    const { scale } = this;
    const places = this.boxes.map(centreOf);
    const appear = (node) => node.animate({ opacity: [0, 0, 1] }, 450);
    this.boxes.forEach((box, index) => {
      const [before, now] = [placesBefore.get(box.dataset.box), places[index]];
      if (!before) return appear(box);
      const from = `${(before.x - now.x) / scale}px ${(before.y - now.y) / scale}px`;
      box.querySelector("g").animate({ translate: [from, "0 0"] }, { duration: 300, easing: "ease-out" });
    });
    this.querySelectorAll(".arrows, .labels").forEach(appear);
  }
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const boxes = [...detail.target.querySelectorAll("[data-box]")];
  placesBefore = new Map(boxes.map((box) => [box.dataset.box, centreOf(box)]));
});

customElements.define("graph-picture", GraphPicture);
