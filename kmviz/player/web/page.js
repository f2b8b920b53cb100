// The offline page: the player under controls of its own.

export function mountPage(description, data) {
  const find = (id) => document.getElementById(id);
  const [canvas, slider, playButton] = [find("picture"), find("slider"), find("play")];
  const reel = new Reel({ ...description, data });
  const player = new Player(reel, { loop: description.loop, onChange: showState });

  function showState() {
    const { step, last, playing } = player;
    const { title, caption } = reel.slides[step];
    slider.value = step;
    slider.style.setProperty("--done", last ? step / last : 1);
    slider.setAttribute("aria-valuetext", title);
    find("count").textContent = `${step + 1} / ${last + 1}`;
    find("title").textContent = title;
    find("caption").textContent = caption;
    find("words").setAttribute("aria-live", playing ? "off" : "polite");
    playButton.setAttribute("aria-label", playing ? "Pause" : "Play");
    playButton.classList.toggle("playing", playing);
    find("back").setAttribute("aria-disabled", step === 0);
    find("forward").setAttribute("aria-disabled", step === last);
  }

  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
  }

  slider.max = player.last;
  slider.oninput = () => player.seek(slider.valueAsNumber);
  find("count").style.minWidth = `${2 * String(player.last + 1).length + 2}ch`;
  playButton.onclick = () => player.toggle();
  find("back").onclick = () => player.move(-1);
  find("forward").onclick = () => player.move(1);
  find("speed").onchange = (event) => (player.speed = Number(event.target.value));
  find("full").onclick = toggleFullScreen;
  find("full").hidden = !document.fullscreenEnabled;

  addEventListener("keydown", (event) => {
    // Space belongs to a control that was reached with Tab.
    if (event.key === " " && event.target.matches("button, select")) return;
    if (player.press(event)) return;
    if (event.key === "f" && !event.ctrlKey && !event.metaKey) toggleFullScreen();
  });
  for (const button of document.querySelectorAll("button")) {
    button.onmousedown = (event) => {
      event.preventDefault();
      canvas.focus({ preventScroll: true });
    };
  }

  // A click or a tap goes on, as in a slide show; a swipe goes either way.
  const SWIPE_PIXELS = 40;
  let pressedAt = 0;
  canvas.onpointerdown = (event) => (pressedAt = event.clientX);
  canvas.onpointerup = (event) => {
    if (event.button === 0) player.move(event.clientX - pressedAt > SWIPE_PIXELS ? -1 : 1);
  };

  player.attach(canvas);
  if (location.hash === "#play" && !reducedMotion.matches) player.play();
}
