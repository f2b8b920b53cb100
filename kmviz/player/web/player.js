// Shows a reel on canvases. One loop does all the drawing and always heads for the newest state,
// so nothing queues up behind a pause or a fast scrub.

const FRAMES_DECODED_AHEAD = 3;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

class Player {
  step = 0;
  playing = false;
  speed = 1;
  // A picture {image, step, standIn} shown in place of a step; a stand-in gives way to the still.
  cover = null;
  canvases = new Set();
  visit = 0; // counts moves to a step, be it the same one

  #changes = 0;
  #glide = false;
  #shown = null; // the step whose still is on the canvases
  #wake = () => {};
  #running = false;

  constructor(reel, { loop = false, onChange }) {
    Object.assign(this, { reel, loop, onChange });
  }

  get last() {
    return this.reel.slides.length - 1;
  }

  attach(canvas) {
    [canvas.width, canvas.height] = this.reel.size;
    canvas.setAttribute("role", "img");
    this.canvases.add(canvas);
    this.#shown = null;
    this.#change({});
  }

  detach(canvas) {
    this.canvases.delete(canvas);
    if (!this.canvases.size) this.pause();
  }

  load(reel) {
    this.reel.forget();
    this.#shown = null;
    this.#change({ reel, cover: null, playing: false });
  }

  showCover(cover) {
    this.#change({ cover, playing: cover.standIn && this.playing });
  }

  // Call when the reel has grown.
  resume() {
    const isAwaited = this.#shown !== this.step && this.reel.hasStill(this.step);
    if (isAwaited && !this.#running) this.#change({});
  }

  seek(step) {
    this.#change({ step, playing: false, cover: this.#standIn() });
  }

  move(by) {
    const step = Math.max(0, Math.min(this.step + by, this.last));
    this.#change({ step, playing: false, cover: this.#standIn() }, by === 1);
  }

  play() {
    const step = this.step < this.last ? this.step + 1 : 0;
    this.#change({ step, playing: true, cover: this.#standIn() }, true);
  }

  pause() {
    this.#change({ playing: false });
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  // Acts on a key press, and says whether it was one of the player's.
  press(event) {
    const action = {
      " ": () => event.repeat || this.toggle(),
      ArrowLeft: () => this.move(-1),
      ArrowRight: () => this.move(1),
      PageUp: () => this.move(-1),
      PageDown: () => this.move(1),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return false;
    event.preventDefault();
    action();
    return true;
  }

  #standIn() {
    return this.cover?.standIn ? this.cover : null;
  }

  #change(state, glide = false) {
    Object.assign(this, state);
    if ("step" in state || "reel" in state) this.visit++;
    this.#glide = glide && !reducedMotion.matches;
    this.#changes++;
    this.#wake();
    this.onChange();
    if (!this.#running) this.#run();
  }

  async #run() {
    this.#running = true;
    try {
      for (let seen; seen !== this.#changes; ) {
        seen = this.#changes;
        await this.#present(() => seen !== this.#changes);
      }
    } finally {
      this.#running = false;
    }
  }

  async #present(isStale) {
    const { reel, step, cover } = this;
    if (cover?.step === step && !(cover.standIn && reel.hasStill(step))) {
      this.#draw([{ bitmap: cover.image, left: 0, top: 0 }]);
      this.#describe(reel, step, cover.standIn ? "preview" : "live");
      return;
    }
    if (!reel.hasStill(step)) return;

    const layers = await reel.still(step);
    if (this.#glide && this.#shown === step - 1) await this.#playMotion(reel, step, isStale);
    if (reel !== this.reel) return;
    this.#draw(layers);
    this.#shown = step;
    this.#describe(reel, step, "still");

    if (isStale() || !this.playing) return;
    if (step === this.last && !this.loop) return this.pause();
    const { hold, motion } = reel.slides[step];
    await this.#sleep((1000 * (reducedMotion.matches ? hold + motion : hold)) / this.speed);
    if (!isStale()) this.play();
  }

  async #playMotion(reel, step, isStale) {
    const patches = reel.motion(step);
    const interval = (1000 * reel.slides[step].motion) / (patches.length + 1);
    const decoding = [];
    let due = performance.now();
    for (let next = 0; (next < patches.length || decoding.length) && !isStale(); ) {
      while (next < patches.length && decoding.length < FRAMES_DECODED_AHEAD) {
        decoding.push(decodePatch(patches[next++]));
      }
      const layer = await decoding[0];
      if (isStale()) break;
      this.#draw([layer]);
      this.#describe(reel, step, "motion");
      release(decoding.shift());
      due += interval / this.speed;
      await this.#sleep(due - performance.now());
    }
    decoding.forEach(release);
  }

  #sleep(milliseconds) {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, milliseconds);
    });
  }

  #draw(layers) {
    this.#shown = null;
    for (const canvas of this.canvases) {
      const context = canvas.getContext("2d");
      for (const { bitmap, left, top } of layers) if (bitmap) context.drawImage(bitmap, left, top);
    }
  }

  #describe(reel, step, showing) {
    const { title, caption } = reel.slides[step];
    for (const canvas of this.canvases) {
      canvas.setAttribute("aria-label", caption || title);
      Object.assign(canvas.dataset, { step, showing });
    }
  }
}
