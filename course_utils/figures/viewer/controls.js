// Sliders, buttons and the panels in which the pointer sets them.

import { make, nearest } from "./helpers.js";

// A panel in which the pointer sets controls. A finger drags the grip, and elsewhere scrolls.
export class DragRegion {
  constructor(viewer) {
    this.grip = make("div", "grip");
    this.element = make("div", "drag", {}, this.grip);
    const moves = () => [this.drag.x, this.drag.y].filter(Boolean).map((axis) => axis.control);
    const follow = (event) => {
      const bounds = this.element.getBoundingClientRect();
      const [left, top, right, bottom] = this.drag.box;
      const pointer = {
        x: left + ((event.clientX - bounds.left) / bounds.width) * (right - left),
        y: top + ((event.clientY - bounds.top) / bounds.height) * (bottom - top),
      };
      const setting = [...viewer.wanted];
      for (const name of ["x", "y"]) {
        const axis = this.drag[name];
        if (axis) setting[axis.control] = nearest(axis.stops, pointer[name]);
      }
      viewer.moveTo(setting, moves());
    };
    this.element.onpointerdown = (event) => {
      if (event.button || (event.pointerType === "touch" && event.target !== this.grip)) return;
      event.preventDefault();
      this.element.setPointerCapture(event.pointerId);
      this.isHeld = true;
      follow(event);
    };
    this.element.onpointermove = (event) => (this.isHeld ? follow(event) : viewer.engage(moves()));
    this.element.onlostpointercapture = (event) => {
      if (event.target === this.element) this.isHeld = false;
    };
    this.element.onclick = follow;
  }

  show(drag, setting, { slices, size }) {
    this.drag = drag;
    const [left, top, right, bottom] = drag.box;
    const { dx, dy } = slices.findLast((slice) => slice.left <= left) ?? slices[0];
    const percent = (part, whole) => `${(100 * part) / whole}%`;
    Object.assign(this.element.style, {
      left: percent(left + dx, size[0]),
      top: percent(top + dy, size[1]),
      width: percent(right - left, size[0]),
      height: percent(bottom - top, size[1]),
    });
    const place = (axis, start, end) => {
      const at = axis ? axis.stops[setting[axis.control]] : (start + end) / 2;
      return percent(Math.min(Math.max(at, start), end) - start, end - start);
    };
    this.element.dataset.axes = (drag.x ? "x" : "") + (drag.y ? "y" : "");
    this.grip.style.left = place(drag.x, left, right);
    this.grip.style.top = place(drag.y, top, bottom);
  }
}

// Each control gives its element, `point` to where the hand is, and `show` to what is drawn.
export function buttons(viewer, { label, stops }, index) {
  const name = `live-${Math.random()}`;
  const inputs = stops.map((_, stop) =>
    make("input", "", { type: "radio", name, onchange: () => viewer.move(index, stop) }),
  );
  const options = inputs.map((input, stop) => make("label", "option", {}, input, stops[stop]));
  const group = { role: "radiogroup", ariaLabel: label };
  const element = make("div", "choice", group, make("span", "label", {}, label), ...options);
  return { element, point: (stop) => (inputs[stop].checked = true), show() {} };
}

export function slider(viewer, { label, stops, play }, index) {
  const range = make("input", "", { type: "range", min: 0, max: stops.length - 1 });
  const box = make("input", "readout", { type: "text", ariaLabel: `${label}, as a number` });
  let isTyping = false;
  range.ariaLabel = label;
  range.oninput = () => viewer.move(index, range.valueAsNumber);
  box.style.width = `${stops.reduce((most, text) => Math.max(most, text.length), 2) + 1.5}ch`;
  box.oninput = () => (isTyping = true);
  box.onfocus = () => box.select();
  box.onblur = () => takeTyping();
  box.onkeydown = ({ key }) => void (key === "Enter" && takeTyping());
  const takeTyping = () => {
    if (!isTyping) return;
    const typed = box.value.trim();
    const number = Number(typed.replace("−", "-") || NaN);
    isTyping = false;
    box.value = stops[viewer.shown[index]];
    if (!Number.isFinite(number)) return viewer.say(`${label} needs a number, like ${box.value}.`);
    const stop = nearest(stops.map(Number), number);
    const note = `${label} has no stop at ${typed}. The nearest is ${stops[stop]}.`;
    viewer.move(index, stop, Number(stops[stop]) === number ? "" : note);
  };
  const element = make("div", "slider", {}, make("span", "label", {}, label), range, box);
  element.style.setProperty("--stops", Math.min(stops.length, 60));
  if (play) element.prepend(playButton(viewer, label, stops.length, index));
  return {
    element,
    point: (stop) => Object.assign(range, { value: stop, ariaValueText: stops[stop] }),
    show(stop) {
      if (!isTyping && box.value !== stops[stop]) box.value = stops[stop];
    },
  };
}

function playButton(viewer, label, count, index) {
  const button = make("button", "play", { type: "button", ariaLabel: `Play ${label}` });
  const pause = () => {
    clearInterval(timer);
    button.ariaPressed = "false";
  };
  const step = () => {
    if (viewer.shown[index] !== viewer.wanted[index]) return; // wait, so that no stop is skipped
    if (viewer.shown[index] === count - 1) pause();
    else viewer.want(viewer.wanted.with(index, viewer.shown[index] + 1));
  };
  let timer;
  pause();
  button.onclick = () => {
    if (button.ariaPressed === "true") return pause();
    viewer.move(index, viewer.wanted[index] === count - 1 ? 0 : viewer.wanted[index]);
    viewer.pause = pause;
    button.ariaPressed = "true";
    timer = setInterval(step, Math.min(Math.max(6000 / count, 40), 700));
  };
  return button;
}

// JupyterLab folds sections on ← and →, so the inputs hide their keys from it.
// Those that turn slides or save are handed on to the page.
export function keepKeys(figure) {
  for (const input of figure.querySelectorAll("input, button")) {
    input.dataset.lmSuppressShortcuts = "";
  }
  figure.addEventListener("keydown", (event) => {
    const saves = event.key === "s" && (event.ctrlKey || event.metaKey);
    if (!saves && !["PageUp", "PageDown", "Escape"].includes(event.key)) return;
    event.stopPropagation();
    const copy = new KeyboardEvent("keydown", event);
    if (!figure.parentElement.dispatchEvent(copy)) event.preventDefault();
  });
}
