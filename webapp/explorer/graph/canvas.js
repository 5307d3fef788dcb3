// The picture of a graph, to pan and zoom, with a small map of the whole.

import { h } from "../lib/dom.js";

const SVG = "http://www.w3.org/2000/svg";
const SCALES = { least: 0.04, legible: 1, most: 3, natural: 1.15 };
const MARGIN = 24;
const CLICK_PIXELS = 4;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export class Canvas {
  element = h("div.canvas", { tabindex: 0, role: "group", "aria-label": "Graph" });
  /** By id in the picture: {element, dot, x, y, width, height}. */
  boxes = new Map();
  #map = shape("svg", { class: "map", "aria-hidden": "true" });
  #window = shape("rect", { class: "window" });
  #svg = null;
  #size = { width: 1, height: 1 };
  #view = { x: 0, y: 0, scale: 1 };

  constructor(onPick) {
    this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.element.addEventListener("pointerdown", (event) => this.#press(event, onPick));
    new ResizeObserver(() => this.#move({})).observe(this.element);
  }

  show(source) {
    this.#svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    const [, , width, height] = this.#svg.getAttribute("viewBox").split(" ").map(Number);
    this.#size = { width, height };
    this.#svg.classList.add("picture");
    this.#svg.setAttribute("width", width);
    this.#svg.setAttribute("height", height);
    this.element.replaceChildren(this.#svg, this.#map);
    const origin = this.#svg.getBoundingClientRect();
    const placed = [...this.#svg.querySelectorAll(".node")].map((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const place = { x: x - origin.x, y: y - origin.y, width, height };
      return [element.id, { element, dot: shape("rect", place), ...place }];
    });
    this.boxes = new Map(placed);
    this.#map.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.#map.style.aspectRatio = `${width} / ${height}`;
    this.#map.dataset.shape = width > height ? "wide" : "tall";
    this.#map.replaceChildren(...placed.map(([, box]) => box.dot), this.#window);
  }

  part(id) {
    return this.#svg.getElementById(id);
  }

  /** The whole if it can be read so, else the place of this box. */
  begin(id) {
    const box = this.boxes.get(id);
    if (!box || this.#fitting() >= SCALES.legible * 0.7) return this.fit();
    this.#centre(box.x + box.width / 2, box.y + box.height / 2, SCALES.legible);
  }

  fit() {
    this.#centre(this.#size.width / 2, this.#size.height / 2, Math.min(this.#fitting(), SCALES.natural));
  }

  /** Bring a box into sight, unless it is there. */
  reveal(id) {
    const box = this.boxes.get(id);
    if (!box) return;
    const { x, y, scale } = this.#view;
    const [left, top] = [x + box.x * scale, y + box.y * scale];
    const isAcross = left > 0 && left + box.width * scale < this.element.clientWidth;
    const isDown = top > 0 && top + box.height * scale < this.element.clientHeight;
    if (isAcross && isDown && scale > SCALES.legible / 2) return;
    this.#centre(box.x + box.width / 2, box.y + box.height / 2, Math.max(scale, SCALES.legible));
  }

  pan(across, down) {
    this.#move({ x: this.#view.x + across, y: this.#view.y + down });
  }

  zoom(factor, across = this.element.clientWidth / 2, down = this.element.clientHeight / 2) {
    const { x, y, scale } = this.#view;
    const next = clamp(scale * factor, Math.min(SCALES.least, this.#fitting()), SCALES.most);
    this.#move({ x: across - ((across - x) * next) / scale, y: down - ((down - y) * next) / scale, scale: next });
  }

  #fitting() {
    const { clientWidth, clientHeight } = this.element;
    return Math.min((clientWidth - 2 * MARGIN) / this.#size.width, (clientHeight - 2 * MARGIN) / this.#size.height);
  }

  /** No nearer the middle than leaves the window filled. */
  #centre(across, down, scale) {
    const offset = (place, whole, room) =>
      whole * scale < room - 2 * MARGIN
        ? (room - whole * scale) / 2
        : clamp(room / 2 - place * scale, room - whole * scale - MARGIN, MARGIN);
    const x = offset(across, this.#size.width, this.element.clientWidth);
    this.#move({ x, y: offset(down, this.#size.height, this.element.clientHeight), scale });
  }

  #move(changes) {
    const { x, y, scale } = Object.assign(this.#view, changes);
    if (!this.#svg || !(scale > 0)) return;
    this.#svg.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    const [width, height] = [this.element.clientWidth / scale, this.element.clientHeight / scale];
    for (const [name, value] of Object.entries({ x: -x / scale, y: -y / scale, width, height })) {
      this.#window.setAttribute(name, value);
    }
    const showsAll = x >= 0 && y >= 0 && x / scale + this.#size.width <= width && y / scale + this.#size.height <= height;
    this.#map.classList.toggle("needless", showsAll);
  }

  #wheel(event) {
    event.preventDefault();
    const lines = event.deltaMode ? 16 : 1;
    if (!event.ctrlKey && !event.metaKey) return this.pan(-event.deltaX * lines, -event.deltaY * lines);
    const { left, top } = this.element.getBoundingClientRect();
    this.zoom(Math.exp(-clamp(event.deltaY * lines, -30, 30) / 100), event.clientX - left, event.clientY - top);
  }

  #press(first, onPick) {
    if (first.button !== 0 || !this.#svg) return;
    const isOnMap = this.#map.contains(first.target);
    let [last, hasMoved] = [first, false];
    const drag = (event) => {
      hasMoved ||= Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > CLICK_PIXELS;
      if (isOnMap) {
        const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#map.getScreenCTM().inverse());
        this.#centre(x, y, this.#view.scale);
      } else if (hasMoved) this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    const release = () => {
      this.element.removeEventListener("pointermove", drag);
      const box = first.target.closest(".node");
      if (box && !hasMoved) onPick(box.id);
    };
    this.element.setPointerCapture(first.pointerId);
    this.element.addEventListener("pointermove", drag);
    this.element.addEventListener("lostpointercapture", release, { once: true });
    drag(first);
  }
}
