// Notes when each cell's picture is painted, whichever library draws it.
const paints = [];
const changed = (element) => {
  const cell = element.closest?.(".jp-Cell");
  if (cell) requestAnimationFrame(() => setTimeout(() => paints.push([cell, performance.now()])));
};
document.addEventListener("load", (event) => changed(event.target), true);
new MutationObserver((records) => changed(records[0].target)).observe(document.body, {
  attributeFilter: ["d"],
  subtree: true,
});
const { clearRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.clearRect = function (...parts) {
  changed(this.canvas);
  clearRect.apply(this, parts);
};

const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));

// A made-up key moves ipywidgets' sliders, but not a native one.
function move(slider, stops) {
  if (slider.type === "range") {
    slider.stepUp(stops);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  } else {
    slider.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  }
}

// Milliseconds from a move to the last paint that it causes.
window.timeMove = async (slider, stops) => {
  await pause(17 * Math.random()); // land anywhere within a frame
  paints.length = 0;
  const pressed = performance.now();
  move(slider, stops);
  for (;;) {
    await pause(60);
    const [, last] = paints.findLast(([cell]) => cell.contains(slider)) ?? [];
    if (last && performance.now() - last > 110) return last - pressed;
    if (performance.now() - pressed > 10000) throw new Error("Nothing was painted.");
  }
};

// Cross every stop at a steady rate, and return the share of them that were shown.
window.sweep = async (slider, stopsPerSecond) => {
  const figure = slider.closest(".course-live");
  const [count, shown] = [Number(slider.max), new Set()];
  const note = () => shown.add(slider.nextElementSibling.value);
  figure.addEventListener("settingchange", note);
  const started = await new Promise(requestAnimationFrame);
  while (slider.valueAsNumber < count) {
    const now = await new Promise(requestAnimationFrame);
    const stop = Math.min(Math.floor(((now - started) / 1000) * stopsPerSecond), count);
    if (stop > slider.valueAsNumber) move(slider, stop - slider.valueAsNumber);
  }
  await pause(300);
  figure.removeEventListener("settingchange", note);
  return shown.size / count;
};

// Hold back every message to the kernel, as a distant hub would.
window.delayKernel = (ms) => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    setTimeout(() => send.call(this, message), ms);
  };
};
