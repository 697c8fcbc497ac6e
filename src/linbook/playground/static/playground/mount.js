// Takes over the HTML that _html.py wrote, on the site or in a notebook.
((pg) => {
  "use strict";

  // `onSettle` is given each state that ends an edit.
  function mount(root, onSettle) {
    const all = (selector) => [...root.querySelectorAll(selector)];
    const button = (action) => root.querySelector(`[data-action=${action}]`);
    const spec = JSON.parse(root.querySelector(".pg-spec").textContent);
    const say = (key, fields) => spec.words[key].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
    const [notice, spoken, name] = [".pg-notice", ".pg-spoken", ".pg-editor b"].flatMap(all);
    const [fields, classButtons] = [all(".pg-editor input"), all(".pg-classes button")];
    const picture = pg.picture(root.querySelector(".pg-plot"), spec, say);
    const store = pg.store(spec.start, draw, settle);
    let fits = [];

    const app = {
      root,
      spec,
      say,
      sentences: (texts) => texts.join(say("between_sentences", { one: "", next: "" })),
      store,
      picture,
      notify: (text) => void (notice.textContent = text),
      newClass: () => classButtons.findIndex((each) => each.getAttribute("aria-pressed") === "true"),
      focusPoint() {
        const point = picture.group.children[store.state.selected];
        (point ?? button("add")).focus({ preventScroll: true });
      },
    };
    const edit = (app.edit = pg.edits(app));
    const cards = all(".pg-card").map((element, place) => pg.card(element, place, app));

    function draw() {
      const { points, models, selected } = store.state;
      fits = models.map((model) => pg.fit(model, points, selected, spec.limits));
      picture.show(store.state, fits);
      cards.forEach((show, place) => show(models[place], fits[place]));
      pg.setText(name, points.length ? say("selected", { number: selected + 1 }) : "");
      pg.setText(notice, "");
      fields.forEach((field, j) => {
        field.value = points.length ? +points[selected][j].toPrecision(6) : "";
        field.disabled = !points.length;
      });
      // Not `disabled`, which would drop the focus from a button that has just done its work.
      const isOff = { undo: !store.canUndo(), clear: !points.length, remove: !points.length };
      if (spec.classifies) isOff.swap = !points.length;
      for (const action in isOff) pg.setAttribute(button(action), "aria-disabled", isOff[action]);
    }

    function settle() {
      const summaries = store.state.models.map((model, i) => pg.summary(app, model, fits[i]));
      pg.setText(spoken, app.sentences(summaries));
      onSettle(store.state);
    }

    const actions = {
      add() {
        store.change(edit.addNearby());
        app.focusPoint();
      },
      undo: store.undo,
      reset: () => store.change(spec.start),
      clear: () => store.change({ points: [], selected: 0 }),
      swap: () => store.change(edit.swap()),
      remove: () => store.change(edit.remove()),
    };
    for (const [action, act] of Object.entries(actions)) {
      button(action)?.addEventListener("click", ({ currentTarget }) => {
        if (currentTarget.getAttribute("aria-disabled") !== "true") act();
      });
    }
    for (const chosen of classButtons) {
      chosen.addEventListener("click", () => {
        classButtons.forEach((each) => each.setAttribute("aria-pressed", each === chosen));
      });
    }
    fields.forEach((field, j) => {
      // A number field would drop these marks without a word, and 0,5 would become 5.
      field.addEventListener("beforeinput", (event) => {
        const text = event.data?.normalize("NFKC").replace(/[,。]/g, ".").replace(/[−–—]/g, "-");
        if (!event.cancelable || !text || text === event.data) return;
        event.preventDefault();
        document.execCommand("insertText", false, text); // a number field has no setRangeText
      });
      field.addEventListener("change", () => {
        const [value, [low, high]] = [field.valueAsNumber, spec.limits[j]];
        if (value >= low && value <= high) {
          return store.change(edit.move([0, 1].map((k) => (k === j ? value : edit.current()[k]))));
        }
        draw();
        app.notify(say("out_of_range", { axis: field.parentNode.textContent.trim(), low, high }));
      });
    });
    pg.connectPointer(app);
    pg.connectKeyboard(app);

    all(":disabled").forEach((control) => (control.disabled = false));
    draw();
    root.dataset.ready = "true";
    return app;
  }

  // anywidget calls this for each view of a Playground. They all share its one state.
  function renderInNotebook({ model, el }) {
    el.innerHTML = model.get("html");
    let isFollowing = false;
    const { store } = mount(el.firstElementChild, (state) => {
      if (isFollowing) return;
      model.set("state", state);
      model.save_changes();
    });
    function follow() {
      isFollowing = true;
      store.change(model.get("state"));
      isFollowing = false;
    }
    follow();
    model.on("change:state", follow);
    return () => model.off("change:state", follow);
  }

  Object.assign(pg, { mount, renderInNotebook });
})((globalThis.lbPlayground ??= {}));
