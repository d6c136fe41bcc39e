// The viewer shows frames that Python has drawn. It knows nothing of what they mean.
//
// A setting lists the stop at which each control stands. A source gives the frames for settings:
//   source.ask({wanted, ahead, hasJumped, knownStills}, receive)
//     It passes {frames: [[setting, frame]], stills} to `receive`: first for `wanted`, if that is
//     given, and then for as many of `ahead` as it thinks fit, until it is asked again.
//   source.advice  What to tell the reader when no answer comes.

const LATE_MS = 150; // after which the picture is dimmed
const LOST_MS = 3000; // after which the source's advice is shown
const AHEAD = { frames: 450, characters: 4e6 }; // the most to ask for around one setting
const ASK_EVERY_MS = 100; // for frames ahead, at most
const BEHIND = 2.5; // how much further a stop counts if the hand is moving away from it
const LONGEST_STEP = 3; // stops. A longer move is a jump
const IMAGES_AHEAD = 4;
const CACHE_CHARACTERS = 3 * AHEAD.characters;
const IMAGES_KEPT = 30;
const STACK_BELOW = 560; // pixels

function make(tag, className, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (className) element.className = `live-${className}`;
  element.append(...children);
  return element;
}

function nearest(numbers, target) {
  const gaps = numbers.map((number) => Math.abs(number - target));
  return gaps.reduce((best, gap, index) => (gap < gaps[best] ? index : best), 0);
}

// A Map that drops what was used longest ago.
class Recent extends Map {
  constructor(limit, weigh = () => 1) {
    super();
    Object.assign(this, { limit, weigh });
  }

  use(key, value = this.get(key)) {
    this.delete(key);
    if (value) this.set(key, value);
    return value;
  }

  trim() {
    let weight = [...this.values()].reduce((sum, value) => sum + this.weigh(value), 0);
    for (const [key, value] of this) {
      if (weight <= this.limit || this.size === 1) break;
      weight -= this.weigh(value);
      this.delete(key);
    }
  }
}

// The frames at hand, and the requests for more.
class Frames {
  constructor(source, stills, onArrival) {
    Object.assign(this, { source, onArrival, stills: { ...stills }, askedAt: 0 });
    this.forget();
  }

  forget() {
    const cache = new Recent(CACHE_CHARACTERS, Frames.weigh);
    Object.assign(this, { cache, awaited: null, isMakingAhead: false });
    this.receive = (reply) => cache === this.cache && this.store(reply);
  }

  static weigh(frame) {
    return frame.layers.reduce((sum, layer) => sum + layer.length, 1000);
  }

  get(setting) {
    return this.cache.use(String(setting));
  }

  // One frame is awaited at a time, so that a quick hand leaves no queue behind it.
  ask(wanted, nearby, hasJumped) {
    const ahead = nearby.filter((setting) => !this.get(setting));
    if (this.awaited || !(wanted || ahead.length || this.isMakingAhead)) return;
    const [askedAt, knownStills] = [performance.now(), Object.keys(this.stills)];
    Object.assign(this, { awaited: wanted, isMakingAhead: ahead.length > 0, askedAt });
    this.source.ask({ wanted, ahead, hasJumped, knownStills }, this.receive);
  }

  // A reply with no frames says that the source has failed. The next move may try again.
  store({ frames, stills }) {
    const { awaited } = this;
    Object.assign(this.stills, stills);
    for (const [setting, frame] of frames) this.cache.use(String(setting), frame);
    const hasCome = awaited && this.get(awaited);
    this.cache.trim();
    if (hasCome || !frames.length) this.awaited = null;
    if (frames.length) this.onArrival(hasCome && awaited);
  }
}

// The settings that the given controls can reach from `centre`, likeliest first.
function around(centre, lastMove, controls, moving, count) {
  const radius = Math.ceil(count ** (1 / moving.length));
  let found = [{ setting: centre, distance: 0 }];
  for (const index of moving) {
    const low = Math.max(centre[index] - radius, 0);
    const stops = controls[index].stops.slice(low, centre[index] + radius + 1);
    const length = (move) => Math.abs(move) * (move * lastMove[index] < 0 ? BEHIND : 1);
    found = found.flatMap(({ setting, distance }) =>
      stops.map((_, offset) => ({
        setting: setting.with(index, low + offset),
        distance: distance + length(low + offset - centre[index]),
      })),
    );
  }
  found.sort((a, b) => a.distance - b.distance);
  return found.slice(1, 1 + count).map(({ setting }) => setting);
}

// The canvas. A frame's layers go on it in one step, side by side or with the panels stacked.
class Picture {
  constructor(title, stills) {
    this.stills = stills;
    this.images = new Recent(IMAGES_KEPT);
    this.canvas = make("canvas", "", { role: "img", ariaLabel: title });
    this.element = make("div", "picture", {}, this.canvas);
  }

  // Returns the frame's images, or a promise of them if some are still loading.
  load(frame) {
    const entries = frame.layers.map(
      (layer) => this.images.use(layer) ?? this.images.use(layer, this.open(layer)),
    );
    this.images.trim();
    const loading = entries.filter((entry) => entry.loading).map((entry) => entry.loading);
    return loading.length ? Promise.all(loading).then(() => entries) : entries;
  }

  open(layer) {
    const entry = { image: new Image(), isStill: !layer.startsWith("<") };
    const svg = entry.isStill ? this.stills[layer] : layer;
    entry.loading = new Promise((done) => {
      entry.image.onload = entry.image.onerror = () => done((entry.loading = null));
    });
    entry.image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    return entry;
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

  paint(frame, entries, pixels) {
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
      for (const entry of entries) context.drawImage(Picture.sized(entry, whole), x, y, ...whole);
      context.restore();
    }
  }

  // JupyterLab keeps hold of a closed widget, so give its pixels back.
  release() {
    for (const { bitmap } of this.images.values()) if (bitmap) bitmap.width = 0;
    this.images.clear();
    this.canvas.width = 0;
  }

  // A still layer is turned into pixels once for each size.
  static sized(entry, [width, height]) {
    if (!entry.isStill) return entry.image;
    if (entry.bitmap?.width !== width) {
      entry.bitmap = make("canvas", "", { width, height });
      entry.bitmap.getContext("2d").drawImage(entry.image, 0, 0, width, height);
    }
    return entry.bitmap;
  }
}

// A panel in which the pointer sets controls. A finger drags the grip, and elsewhere scrolls.
class DragRegion {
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
function buttons(viewer, { label, stops }, index) {
  const name = `live-${Math.random()}`;
  const inputs = stops.map((_, stop) =>
    make("input", "", { type: "radio", name, onchange: () => viewer.move(index, stop) }),
  );
  const options = inputs.map((input, stop) => make("label", "option", {}, input, stops[stop]));
  const group = { role: "radiogroup", ariaLabel: label };
  const element = make("div", "choice", group, make("span", "label", {}, label), ...options);
  return { element, point: (stop) => (inputs[stop].checked = true), show() {} };
}

function slider(viewer, { label, stops, play }, index) {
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
function keepKeys(figure) {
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

// Shows `view` inside `parent`. The figure fires "settingchange" when its picture changes setting.
export class Viewer {
  constructor(parent, view, source) {
    Object.assign(this, { view, source, wanted: view.setting, shown: view.setting });
    Object.assign(this, { moving: null, lastMove: [], note: "", regions: [], pause() {} });
    this.frames = new Frames(source, view.stills, (awaited) => this.onArrival(awaited));
    this.picture = new Picture(view.title, this.frames.stills);
    this.build();
    parent.append(this.element);
    this.resizing = new ResizeObserver(() => this.onResize());
    this.resizing.observe(this.element);
    this.resizing.observe(this.picture.canvas);
    this.point(view.setting);
    this.display(view.setting, view.frame);
  }

  build() {
    const { controls, title } = this.view;
    this.controls = controls.map((control, index) => {
      const made = (control.isChoice ? buttons : slider)(this, control, index);
      for (const type of ["pointermove", "pointerdown", "focusin"]) {
        made.element.addEventListener(type, () => this.engage([index]));
      }
      return made;
    });
    const onclick = () => this.reset();
    const reset = make("button", "reset", { type: "button", onclick, hidden: !controls.length });
    reset.append("Reset");
    const row = make("div", "controls", {}, ...this.controls.map((made) => made.element), reset);
    this.status = make("div", "status", { role: "status" });
    this.caption = make("div", "caption", { ariaLive: "polite" });
    this.printed = make("pre", "printed");
    this.picture.element.append(this.status);
    const parts = [row, this.picture.element, this.caption, this.printed];
    this.element = make("div", "", { role: "group", ariaLabel: title }, ...parts);
    this.element.className = "course-live";
    this.element.onpointermove = () => this.moving || this.engage([]);
    this.element.onpointerleave = () => this.element.matches(":focus-within") || this.engage(null);
    this.element.addEventListener("focusout", () => this.engage(null));
    keepKeys(this.element);
  }

  reset() {
    this.moveTo(this.view.controls.map((control) => control.opening));
  }

  move(index, stop, note) {
    this.moveTo(this.wanted.with(index, stop), [index], note);
  }

  // A move by hand. `moving` lists the controls along which frames are worth making ahead.
  moveTo(setting, moving = [], note = "") {
    this.pause();
    Object.assign(this, { moving, note });
    this.want(setting);
  }

  want(setting) {
    if (String(setting) !== String(this.wanted)) {
      this.lastMove = setting.map((stop, index) => stop - this.wanted[index]);
    }
    this.wanted = setting;
    const frame = this.frames.get(setting);
    this.point(!frame && this.element.dataset.state === "lost" ? this.shown : setting);
    if (frame) this.display(setting, frame);
    if (this.isSettled() || !this.timers) this.settle();
    this.fetch();
  }

  isSettled() {
    return String(this.shown) === String(this.wanted);
  }

  watchForDelay() {
    const late = () => {
      this.element.dataset.state = "late";
      this.say("Drawing the new setting…");
    };
    const lost = () => {
      this.element.dataset.state = "lost";
      this.pause();
      this.point(this.shown);
      this.say(this.source.advice);
    };
    return [setTimeout(late, LATE_MS), setTimeout(lost, LOST_MS)];
  }

  // Start the wait for the wanted frame afresh, or end it.
  settle() {
    this.timers?.forEach(clearTimeout);
    this.timers = this.isSettled() ? null : this.watchForDelay();
    this.element.dataset.state = this.timers ? "behind" : "ready";
    this.point(this.wanted);
    this.say(this.note);
  }

  point(setting) {
    this.controls.forEach((control, index) => control.point(setting[index]));
  }

  say(text) {
    if (this.status.textContent !== text) this.status.textContent = text;
  }

  // The hand has come to these controls, or with null has left the figure.
  engage(moving) {
    if (String(moving) === String(this.moving)) return;
    Object.assign(this, { moving, lastMove: [] });
    this.fetch();
  }

  nearby() {
    const characters = Frames.weigh(this.frame ?? this.view.frame);
    const count = Math.min(AHEAD.frames, AHEAD.characters / characters);
    return around(this.wanted, this.lastMove, this.view.controls, this.moving ?? [], count);
  }

  ask(wanted) {
    const hasJumped = this.lastMove.some((stops) => Math.abs(stops) > LONGEST_STEP);
    if (this.frames.awaited) return;
    this.askedFor = String([this.wanted, this.moving]);
    this.frames.ask(wanted, this.nearby(), hasJumped);
  }

  // Ask for the wanted frame at once. The rest can wait until the picture has been painted.
  fetch() {
    const isNeeded = this.moving || !this.isSettled();
    if (isNeeded && !this.frames.get(this.wanted)) this.ask(this.wanted);
    this.lookingAhead ??= setTimeout(() => this.lookAhead(), 25);
  }

  lookAhead() {
    const { frames } = this;
    this.lookingAhead = null;
    for (const setting of this.nearby().slice(0, IMAGES_AHEAD)) {
      if (frames.get(setting)) this.picture.load(frames.get(setting));
    }
    if (frames.awaited || this.askedFor === String([this.wanted, this.moving])) return;
    if (performance.now() - frames.askedAt > ASK_EVERY_MS) this.ask(null);
    else this.fetch();
  }

  onArrival(awaited) {
    const setting = this.frames.get(this.wanted) ? this.wanted : awaited; // the hand may have run on
    if (setting) this.display(setting, this.frames.get(setting));
    this.fetch();
  }

  // Picture, caption and readouts change together, and only here.
  async display(setting, frame) {
    if (frame === this.coming) return;
    this.coming = frame;
    const turn = (this.turns = (this.turns ?? 0) + 1);
    let entries = this.picture.load(frame);
    if (entries instanceof Promise) entries = await entries;
    if (turn < this.paintedTurn) return;
    const hasMoved = String(setting) !== String(this.shown);
    Object.assign(this, { shown: setting, frame, entries, paintedTurn: turn });
    this.paint();
    this.controls.forEach((control, index) => control.show(setting[index]));
    this.caption.textContent = frame.error ? `Not drawn. ${frame.error}` : frame.caption;
    this.caption.classList.toggle("live-error", Boolean(frame.error));
    this.printed.textContent = frame.printed;
    this.settle();
    if (hasMoved) this.element.dispatchEvent(new Event("settingchange", { bubbles: true }));
  }

  paint() {
    const { frame, picture } = this;
    picture.canvas.style.visibility = frame.error ? "hidden" : "";
    if (frame.error) return;
    picture.arrange(frame, this.isNarrow);
    if (this.pixels) picture.paint(frame, this.entries, this.pixels);
    while (this.regions.length > frame.drags.length) this.regions.pop().element.remove();
    frame.drags.forEach((drag, index) => {
      if (!this.regions[index]) {
        this.regions[index] = new DragRegion(this);
        picture.element.append(this.regions[index].element);
      }
      this.regions[index].show(drag, this.shown, picture);
    });
  }

  onResize() {
    const isNarrow = this.element.clientWidth < STACK_BELOW;
    const pixels = this.picture.canvas.clientWidth * devicePixelRatio;
    if (!pixels || (isNarrow === this.isNarrow && pixels === this.pixels)) return;
    Object.assign(this, { isNarrow, pixels });
    // Not at once: a change of size inside a ResizeObserver's own callback is an error.
    requestAnimationFrame(() => this.frame && this.paint());
  }

  // The frames at hand may be out of date. Nothing is drawn again until it is needed.
  forget() {
    this.frames.forget();
    this.moving = null;
    this.fetch();
  }

  close() {
    this.pause();
    this.frames.forget();
    [this.lookingAhead, ...(this.timers ?? [])].forEach(clearTimeout);
    this.resizing.disconnect();
    this.picture.release();
    this.element.remove();
  }
}

// In Jupyter, the source is the kernel, reached through anywidget's model.
function render({ model, el }) {
  let asker = {}; // replies go to every view of the figure, so each says whose it is
  const source = {
    advice:
      "No answer from the kernel. If a cell is running, wait for it. " +
      "Otherwise choose Kernel ▸ Restart Kernel and Run All Cells to make this figure live again.",
    ask(request, receive) {
      if (receive !== asker.receive) asker = { receive, id: Math.random() };
      model.send({ ...request, id: asker.id });
    },
  };
  let viewer, reporting;
  const follow = () => {
    const setting = model.get("setting");
    if (String(setting) !== String(viewer.shown)) viewer.moveTo(setting);
  };
  const open = () => {
    clearTimeout(reporting);
    viewer?.close();
    viewer = new Viewer(el, model.get("view"), source);
    follow();
  };
  // Tell Python where the controls came to rest. Each message costs JupyterLab a redraw.
  el.addEventListener("settingchange", () => {
    clearTimeout(reporting);
    reporting = setTimeout(() => {
      model.set("setting", viewer.shown);
      model.save_changes();
    }, 250);
  });
  model.on("msg:custom", (message) => {
    if (message.forget) viewer.forget();
    else if (message.id === asker.id) asker.receive(message);
  });
  model.on("change:view", open);
  model.on("change:setting", follow);
  open();
  return () => viewer.close();
}

export default { render };
