// The viewer's source of frames on the site: the files that frames.py wrote.

export function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const unzipped = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

// A page that is opened from disk may not fetch a file, but it may run it as a script.
async function load(src) {
  const script = document.createElement("script");
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(script, { src, onload, onerror }));
  }).finally(() => script.remove());
  return unpack(script.packed);
}

export class Files {
  advice = "This picture has not arrived. Check your connection and try again, or reload the page.";
  loading = new Map();

  // `shape` is the length of a block of frames along each control.
  constructor(folder, shape) {
    Object.assign(this, { folder, shape });
  }

  async ask(request, receive) {
    const place = (setting) => setting.map((stop, index) => Math.floor(stop / this.shape[index]));
    const settings = request.wanted ? [request.wanted, ...request.ahead] : request.ahead;
    this.latest = request;
    for (const block of new Set(settings.map((setting) => place(setting).join("-")))) {
      const reply = await this.block(block, request.knownStills).catch(() => ({ frames: [] }));
      receive(reply);
      if (request !== this.latest || !reply.frames.length) return;
    }
  }

  async block(place, knownStills) {
    const frames = assembled(await this.read(`block-${place}`));
    const names = new Set(frames.flatMap(([, frame]) => frame.layers.filter(isName)));
    const stills = [...names]
      .filter((name) => !knownStills.includes(name))
      .map(async (name) => [name, await this.read(`still-${name}`)]);
    return { frames, stills: Object.fromEntries(await Promise.all(stills)) };
  }

  // The wanted frame is often in the very block that is being read ahead.
  read(name) {
    if (!this.loading.has(name)) {
      const done = () => this.loading.delete(name);
      this.loading.set(name, load(`${this.folder}/${name}.js`).finally(done));
    }
    return this.loading.get(name);
  }
}

function assembled({ tags, frames }) {
  const svg = (numbers) => numbers.map((number) => tags[number]).join("<");
  return frames.map(([setting, frame]) => [setting, { ...frame, layers: frame.layers.map(svg) }]);
}

function isName(layer) {
  return !layer.startsWith("<");
}
