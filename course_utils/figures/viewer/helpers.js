// Small things that the parts of the viewer share.

export function make(tag, className, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (className) element.className = `live-${className}`;
  element.append(...children);
  return element;
}

export function nearest(numbers, target) {
  const gaps = numbers.map((number) => Math.abs(number - target));
  return gaps.reduce((best, gap, index) => (gap < gaps[best] ? index : best), 0);
}

// A Map that drops what was used longest ago.
export class Recent extends Map {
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
