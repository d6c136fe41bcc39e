// The canvas. A frame's layers go on it in one step, side by side or with the panels stacked.

import { Recent, make } from "./helpers.js";
import { Layer } from "./layer.js";

const LAYERS_KEPT = 30;

export class Picture {
  constructor(title, stills) {
    this.stills = stills;
    this.layers = new Recent(LAYERS_KEPT);
    this.canvas = make("canvas", "", { role: "img", ariaLabel: title });
    this.element = make("div", "picture", {}, this.canvas);
  }

  // Returns the frame's layers, or a promise of them if some are still loading.
  load(frame) {
    const open = (name) => new Layer(this.stills[name] ?? name, name in this.stills);
    const layers = frame.layers.map(
      (name) => this.layers.use(name) ?? this.layers.use(name, open(name)),
    );
    this.layers.trim();
    const loading = layers.map((layer) => layer.loading).filter(Boolean);
    return loading.length ? Promise.all(loading).then(() => layers) : layers;
  }

  // Decide where each panel goes. Sizes are in the frame's own points.
  arrange({ edges, height }, isNarrow) {
    const cuts = isNarrow ? edges : [0, edges.at(-1)];
    const width = Math.max(...cuts.slice(1).map((right, row) => right - cuts[row]));
    this.slices = cuts.slice(1).map((right, row) => {
      const left = cuts[row];
      return { left, right, dx: (width - right - left) / 2, dy: row * height };
    });
    this.size = [width, height * this.slices.length];
    this.element.style.setProperty("--width", width);
    this.element.style.setProperty("--height", this.size[1]);
    this.element.classList.toggle("live-stacked", this.slices.length > 1);
  }

  paint(frame, layers, pixels) {
    const { canvas } = this;
    const scale = Math.max(pixels, 1) / this.size[0];
    const [width, height] = this.size.map((length) => Math.ceil(length * scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.clearRect(0, 0, width, height);
    const whole = [frame.edges.at(-1), frame.height].map((length) => Math.ceil(length * scale));
    for (const { left, right, dx, dy } of this.slices) {
      const [x, y] = [Math.round(dx * scale), Math.round(dy * scale)];
      context.save();
      context.beginPath();
      context.rect(x + Math.round(left * scale), y, Math.round((right - left) * scale), whole[1]);
      context.clip();
      context.translate(x, y);
      for (const layer of layers) layer.paint(context, ...whole);
      context.restore();
    }
  }

  // JupyterLab keeps hold of a closed widget, so give its pixels back.
  release() {
    this.layers.clear();
    this.canvas.width = 0;
  }
}
