// The viewer shows frames that Python has drawn. It knows nothing of what they mean.
//
// A setting lists the stop at which each control stands. A source gives the frames for settings:
//   source.ask({wanted, ahead, hasJumped, knownStills}, receive)
//     It passes {frames: [[setting, frame]], stills} to `receive`: first for `wanted`, if that is
//     given, and then for as many of `ahead` as it thinks fit, until it is asked again.
//   source.advice  What to tell the reader when no answer comes.

import { DragRegion, buttons, keepKeys, slider } from "./controls.js";
import { Frames, around } from "./frames.js";
import { make } from "./helpers.js";
import { Picture } from "./picture.js";

const LATE_MS = 150; // after which the picture is dimmed
const LOST_MS = 3000; // after which the source's advice is shown
const ASK_EVERY_MS = 100; // for frames ahead, at most
const LONGEST_STEP = 3; // stops. A longer move is a jump
const STACK_BELOW = 560; // pixels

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

  ask(needed) {
    if (this.frames.awaited) return; // one at a time, so that a quick hand leaves no queue behind
    const { wanted, lastMove, moving, view } = this;
    const count = Frames.reach(this.frame ?? view.frame);
    const nearby = around(wanted, lastMove, view.controls, moving ?? [], count);
    const hasJumped = lastMove.some((stops) => Math.abs(stops) > LONGEST_STEP);
    this.askedFor = String([wanted, moving]);
    this.frames.ask(needed, nearby, hasJumped);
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
    let layers = this.picture.load(frame);
    if (layers instanceof Promise) layers = await layers;
    if (turn < this.paintedTurn) return;
    const hasMoved = String(setting) !== String(this.shown);
    Object.assign(this, { shown: setting, frame, layers, paintedTurn: turn });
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
    if (this.pixels) picture.paint(frame, this.layers, this.pixels);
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
    this.frame = this.layers = null;
    this.element.remove();
  }
}
