// Swaps the states that the build drew. It knows no maths and makes no request.
(() => {
  "use strict";
  const PLAY_INTERVAL_MS = 160;

  async function unpack(element) {
    const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  const isMenu = (control) => control.tagName === "SELECT";
  const sizeOf = (control) => (isMenu(control) ? control.length : Number(control.max) + 1);

  const keysOf = (control) => JSON.parse(control.dataset.keys);

  // A link holds each value's key, which outlives new wording, and new values beside it.
  function linkTo(figure, controls) {
    const link = new URL(location.href);
    const settings = controls.map((control) => [control.name, keysOf(control)[control.value]]);
    link.search = new URLSearchParams([["lb-figure", figure.id], ...settings]);
    link.hash = figure.id;
    return link.href;
  }

  // If any setting is not one of its control's values, the figure keeps its default state.
  function followLink(figure, controls) {
    const settings = new URLSearchParams(location.search);
    if (settings.get("lb-figure") !== figure.id) return;
    const named = controls.filter((control) => settings.has(control.name));
    const positions = named.map((control) => keysOf(control).indexOf(settings.get(control.name)));
    if (!positions.includes(-1)) named.forEach((control, i) => (control.value = positions[i]));
  }

  async function share(button, link, words) {
    history.replaceState(null, "", link);
    try {
      await navigator.clipboard.writeText(link);
      button.textContent = words.copied;
    } catch {
      button.textContent = words.in_address_bar;
    }
    setTimeout(() => (button.textContent = words.copy_link), 2000);
  }

  function showValue(slider) {
    const text = JSON.parse(slider.dataset.texts)[slider.value];
    slider.setAttribute("aria-valuetext", text);
    slider.closest(".lb-control").querySelector("output").textContent = text;
  }

  // Returns a function that stops the playing.
  function connectPlay(button, update, words) {
    const slider = button.parentElement.querySelector("input");
    let timer = null;
    const stop = () => {
      clearInterval(timer);
      timer = null;
      button.textContent = words.play;
    };
    const advance = () => {
      slider.stepUp();
      update();
      if (slider.value === slider.max) stop();
    };
    button.addEventListener("click", () => {
      if (timer !== null) return stop();
      if (slider.value === slider.max) slider.value = 0;
      update();
      button.textContent = words.pause;
      timer = setInterval(advance, PLAY_INTERVAL_MS);
    });
    slider.addEventListener("input", stop);
    return stop;
  }

  function connect(figure, slots, words) {
    const controls = [...figure.querySelectorAll("input, select")];
    const defaults = controls.map((control) => control.value);
    const targets = [...figure.querySelectorAll(".lb-layer, .lb-readouts")];
    const shown = [];

    function update() {
      controls.filter((control) => !isMenu(control)).forEach(showValue);
      const state = controls.reduce((sum, control) => sum * sizeOf(control) + +control.value, 0);
      slots.forEach(({ pool, byState }, i) => {
        if (shown[i] === byState[state]) return;
        shown[i] = byState[state];
        targets[i].innerHTML = pool[shown[i]];
      });
    }

    const plays = [...figure.querySelectorAll(".lb-play")];
    const stops = plays.map((play) => connectPlay(play, update, words));
    controls.forEach((control) => control.addEventListener("input", update));
    figure.querySelector(".lb-reset").addEventListener("click", () => {
      stops.forEach((stop) => stop());
      controls.forEach((control, i) => (control.value = defaults[i]));
      update();
    });
    const shareButton = figure.querySelector(".lb-share");
    shareButton.addEventListener("click", () => share(shareButton, linkTo(figure, controls), words));
    followLink(figure, controls);
    figure.querySelectorAll(":disabled").forEach((element) => (element.disabled = false));
    update();
    figure.dataset.ready = "true";
  }

  function explain(figure, reason) {
    const notice = document.createElement("p");
    notice.className = "lb-caption lb-notice";
    notice.textContent = reason;
    figure.querySelector(".lb-footer").after(notice);
  }

  // The controls stay disabled unless the states can be read.
  function start(figure) {
    const words = JSON.parse(figure.dataset.words);
    unpack(figure.querySelector(".lb-states")).then(
      (slots) => connect(figure, slots, words),
      () => explain(figure, window.DecompressionStream ? words.damaged : words.old_browser),
    );
  }

  document.addEventListener("DOMContentLoaded", () =>
    document.querySelectorAll(".explorable").forEach(start),
  );
})();
