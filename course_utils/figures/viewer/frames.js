// The frames at hand, the requests for more, and which are worth asking for.

import { Recent } from "./helpers.js";

const AHEAD = { frames: 450, characters: 4e6 }; // the most to ask for around one setting
const CACHE_CHARACTERS = 3 * AHEAD.characters;
const BEHIND = 2.5; // how much further a stop counts if the hand is moving away from it

export class Frames {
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

  // How many frames like this one are worth asking for.
  static reach(frame) {
    return Math.min(AHEAD.frames, AHEAD.characters / Frames.weigh(frame));
  }

  ask(wanted, nearby, hasJumped) {
    const ahead = nearby.filter((setting) => !this.get(setting));
    if (!wanted && !ahead.length && !this.isMakingAhead) return; // nothing to start or to stop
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
export function around(centre, lastMove, controls, moving, count) {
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
