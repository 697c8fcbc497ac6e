// A model's card: its menu, its settings, its readouts, and the note that names a degenerate case.
((pg) => {
  "use strict";

  function decimal(value, places) {
    const text = value.toFixed(Math.abs(value) >= 100 ? 0 : places);
    return text.replace("-", Number(text) === 0 ? "" : "−");
  }

  function readoutText(key, value, signs) {
    if (value === undefined) return "–";
    if (key === "errors") return value.map((count, label) => `${signs[label]} ${count}`).join(", ");
    if (key === "weights") return value.map((weight) => decimal(weight, 2)).join(", ");
    return key === "support_vectors" ? `${value}` : decimal(value, 3);
  }

  // Returns a function that shows a model and its fit. The second card may have neither.
  function card(element, place, { spec, say, store }) {
    const part = (selector) => element.querySelector(selector);
    const [menu, slider, box] = ["select", "[type=range]", "[type=checkbox]"].map(part);
    const [rows, note] = [[...part("dl").children], part(".pg-note")];
    let shown = null;

    const current = () => store.state.models[place];
    const withModel = (model) => {
      const models = [...store.state.models];
      models.splice(place, 1, ...(model ? [model] : []));
      return { models };
    };
    menu.addEventListener("change", () => {
      const name = menu.value;
      store.change(withModel(name && { name, setting: spec.kinds[name].default, balanced: false }));
    });
    slider.addEventListener("input", () => {
      const setting = spec.kinds[current().name].stops[slider.value];
      store.preview(withModel({ ...current(), setting }));
    });
    slider.addEventListener("change", () => store.commit());
    box.addEventListener("change", () => {
      store.change(withModel({ ...current(), balanced: box.checked }));
    });

    function showControls(model) {
      menu.value = model?.name ?? "";
      part(".pg-details").hidden = !model;
      if (!model) return;
      const { setting, stops, balance, readouts } = spec.kinds[model.name];
      part(".pg-setting").hidden = !setting;
      if (setting) {
        part(".pg-setting span").firstChild.data = `${say(setting)} = `;
        part(".pg-setting b").textContent = model.setting;
        slider.max = stops.length - 1;
        slider.value = stops.indexOf(model.setting);
        slider.setAttribute("aria-label", say(`${setting}_name`));
        slider.setAttribute("aria-valuetext", model.setting);
      }
      part(".pg-balance").hidden = !balance;
      if (balance) part(".pg-balance span").textContent = say(balance);
      box.checked = model.balanced;
      rows.forEach((row, i) => {
        row.hidden = !readouts[i];
        row.dataset.key = readouts[i] ?? "";
        row.firstChild.textContent = row.hidden ? "" : say(readouts[i]);
        row.lastChild.textContent = "";
      });
    }

    return (model, fit) => {
      if (model !== shown) showControls((shown = model));
      if (!model) return;
      spec.kinds[model.name].readouts.forEach((key, i) => {
        pg.setText(rows[i].lastChild, readoutText(key, fit.readouts[key], spec.signs));
      });
      pg.setAttribute(note, "data-case", fit.case ?? "");
      pg.setAttribute(note, "data-drawn", Boolean(fit.theta));
      pg.setText(note, say(fit.case ?? `${model.name}_key`));
    };
  }

  // What a screen reader is told after each edit.
  function summary({ spec, say, sentences }, model, fit) {
    const first = spec.kinds[model.name].readouts.slice(0, 2);
    const numbers = first.map((key) => say("spoken_readout", { name: say(key), value: readoutText(key, fit.readouts[key]) }));
    const said = [...(fit.case ? [say(fit.case)] : []), ...(fit.theta ? numbers : [])];
    return say("summary", { model: say(model.name), sentences: sentences(said) });
  }

  Object.assign(pg, { card, summary });
})((globalThis.lbPlayground ??= {}));
