// One layer of a frame, from its SVG to the canvas.
//
// A browser needs about as long to open a few SVG images as one picture of a drag lasts. So a layer
// of plain outlines, as nearly all are, is painted straight onto the canvas. Any other, such as one
// with hatching or pixels, is left to the browser.

import { make } from "./helpers.js";

const OTHER_ELEMENT = /<(?!\/|(?:svg|defs|style|g|path|use|clipPath|rect)\b)/;
const OTHER_STYLE = /(?:style="|; )(?!fill|stroke|opacity)| opacity=/;
const DEFAULT_PEN = {
  fill: "#000",
  "fill-opacity": 1,
  stroke: "none",
  "stroke-opacity": 1,
  "stroke-width": 1,
  "stroke-linecap": "butt",
  "stroke-linejoin": "round",
  "stroke-dasharray": "",
  "stroke-dashoffset": 0,
  opacity: 1,
};

export class Layer {
  constructor(svg, isStill) {
    this.isStill = isStill;
    if (OTHER_ELEMENT.test(svg) || OTHER_STYLE.test(svg)) {
      this.image = new Image();
      this.loading = new Promise((done) => {
        this.image.onload = this.image.onerror = () => done((this.loading = null));
      });
      this.image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    } else this.svg = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  }

  // A still layer is turned into pixels once for each size.
  paint(context, width, height) {
    if (!this.isStill) return this.draw(context, width, height);
    if (this.pixels?.width !== width) {
      this.pixels = make("canvas", "", { width, height });
      this.draw(this.pixels.getContext("2d"), width, height);
    }
    context.drawImage(this.pixels, 0, 0);
  }

  draw(context, width, height) {
    if (this.image) return context.drawImage(this.image, 0, 0, width, height);
    const box = this.svg.viewBox.baseVal;
    context.save();
    context.scale(width / box.width, height / box.height);
    trace(context, this.svg, DEFAULT_PEN);
    context.restore();
  }
}

function trace(context, node, inherited) {
  if (node.tagName === "defs") return;
  const rules = (node.getAttribute("style") ?? "").split("; ").map((rule) => rule.split(": "));
  const pen = { ...inherited, ...Object.fromEntries(rules) };
  context.save();
  if (node.hasAttribute("transform")) {
    const { a, b, c, d, e, f } = node.transform.baseVal.consolidate().matrix;
    context.transform(a, b, c, d, e, f);
  }
  if (node.hasAttribute("clip-path")) context.clip(outline(linked(node, "clip-path").children[0]));
  if (node.tagName === "use") {
    context.translate(node.getAttribute("x"), node.getAttribute("y"));
    trace(context, linked(node, "xlink:href"), pen);
  } else if (node.tagName === "path") ink(context, outline(node), pen);
  else for (const child of node.children) trace(context, child, pen);
  context.restore();
}

// The element that an attribute names, as "#name" or "url(#name)".
function linked(node, attribute) {
  return node.ownerDocument.getElementById(node.getAttribute(attribute).match(/#([^)]*)/)[1]);
}

function outline(node) {
  if (!node.outline) {
    node.outline = new Path2D(node.getAttribute("d") ?? "");
    if (node.tagName === "rect") {
      node.outline.rect(...["x", "y", "width", "height"].map((name) => node.getAttribute(name)));
    }
  }
  return node.outline;
}

function ink(context, path, pen) {
  if (pen.fill !== "none") {
    context.fillStyle = pen.fill;
    context.globalAlpha = pen.opacity * pen["fill-opacity"];
    context.fill(path);
  }
  if (pen.stroke !== "none") {
    context.strokeStyle = pen.stroke;
    context.globalAlpha = pen.opacity * pen["stroke-opacity"];
    context.lineWidth = pen["stroke-width"];
    context.lineCap = pen["stroke-linecap"];
    context.lineJoin = pen["stroke-linejoin"];
    context.lineDashOffset = pen["stroke-dashoffset"];
    context.setLineDash(pen["stroke-dasharray"].split(",").filter(Boolean));
    context.stroke(path);
  }
}
