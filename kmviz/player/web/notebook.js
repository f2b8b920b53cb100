// The player as an anywidget. Its controls are stock widgets, linked to these traits.

function listenForKeys(el, player) {
  const onKey = (event) => {
    const path = event.composedPath();
    if (!path.includes(el.closest(".kmviz-player") ?? el)) return;
    const [target] = path;
    const isSpace = event.key === " ";
    if (target.matches("select, input, [contenteditable=true]")) return;
    if (target.matches(isSpace ? "button" : "[role=slider], .ui-slider-handle")) return;
    if (player.press(event)) event.stopPropagation();
  };
  // Capturing on the window comes before the notebook's own shortcuts.
  addEventListener("keydown", onKey, true);
  return () => removeEventListener("keydown", onKey, true);
}

export default function () {
  let player, live;
  return {
    initialize({ model }) {
      let sharing = false;
      const share = () => {
        sharing = true;
        model.set("step", player.step);
        model.set("playing", player.playing);
        sharing = false;
        model.save_changes();
      };
      const follow = (name, act) =>
        model.on(`change:${name}`, () => sharing || act(model.get(name)));
      const setSpeed = () => (player.speed = model.get("speeds")[model.get("speed_index")]);

      // A link ignores changes made while it is passing one on, so the answer waits a moment.
      const onChange = () => queueMicrotask(share);
      player = new Player(new Reel(model.get("reel")), { onChange });
      player.step = model.get("step");
      setSpeed();
      follow("step", (step) => player.seek(step));
      follow("playing", (playing) => (playing ? player.play() : player.pause()));
      follow("back", () => player.move(-1));
      follow("forward", () => player.move(1));
      follow("speed_index", setSpeed);
      if (model.get("live")) live = new Live(model, player);
      return () => player.reel.forget();
    },

    render({ el }) {
      const canvas = el.appendChild(document.createElement("canvas"));
      canvas.tabIndex = 0;
      el.classList.add("kmviz-picture");
      player.attach(canvas);
      live?.attach(canvas);
      const stopListening = listenForKeys(el, player);
      return () => {
        stopListening();
        player.detach(canvas);
      };
    },
  };
}
