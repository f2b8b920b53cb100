// A deck's pictures, kept as the patches that reel.py writes and decoded only when needed.

async function decodePatch({ blob, left, top }) {
  const bitmap = blob.size ? await createImageBitmap(blob, { colorSpaceConversion: "none" }) : null;
  return { bitmap, left, top };
}

function release(decoding) {
  decoding.then((layer) => layer.bitmap?.close());
}

class Reel {
  #stills = [];
  #motions = [];
  #decoded = new Map();

  constructor({ size, slides, stillsPerKey, patches = [], data }) {
    Object.assign(this, { size, slides, stillsPerKey, count: 0 });
    this.add(patches, data);
  }

  add(patches, data) {
    const whole = new Blob([data ?? ""]);
    let start = 0;
    for (const [slide, isStill, left, top, length] of patches) {
      const patch = { left, top, blob: whole.slice(start, (start += length)) };
      if (isStill) this.#stills[slide] = patch;
      else (this.#motions[slide] ??= []).push(patch);
    }
    this.count += patches.length;
  }

  hasStill(step) {
    return step in this.#stills;
  }

  // The patches that lead from the still before towards this one; none until all have come.
  motion(step) {
    const patches = this.#motions[step] ?? [];
    return patches.length === this.slides[step].frames - 1 ? patches : [];
  }

  // The decoded layers of a still, bottom first. They stay valid until the next call.
  still(step) {
    const first = this.#key(Math.max(step - 1, 0));
    const last = Math.min(step + 1, this.#stills.length - 1);
    this.forget((slide) => slide < first || slide >= this.#key(last) + this.stillsPerKey);
    const layers = this.#decodeStills(this.#key(step), step);
    // The neighbours are made ready after this one, so that a single step waits for nothing.
    layers.then(() => this.#decoded.size && this.#decodeStills(first, last));
    return layers;
  }

  forget(isUnwanted = () => true) {
    for (const [slide, decoding] of this.#decoded) {
      if (!isUnwanted(slide)) continue;
      release(decoding);
      this.#decoded.delete(slide);
    }
  }

  #key(step) {
    return step - (step % this.stillsPerKey);
  }

  #decodeStills(first, last) {
    const layers = [];
    for (let slide = first; slide <= last; slide++) {
      if (!this.#decoded.has(slide)) this.#decoded.set(slide, decodePatch(this.#stills[slide]));
      layers.push(this.#decoded.get(slide));
    }
    return Promise.all(layers);
  }
}
