// The pictures' controls: which slice, how far zoomed, and the readout.

// A place is opened with about this many entries to a side, as in a close-up.
const CLOSE_SIDE = 64;
const NARROWEST_PANEL = 280;

class Viewer {
  constructor(excerpts) {
    const { views, terms, opening } = report.viewer;
    this.excerpts = excerpts;
    this.figures = terms.panels.map((name) =>
      html("figure", {}, html("figcaption", {}, name), html("div", { class: "plot" }), html("div", {})));
    byId("panels").append(...this.figures);

    // null shows all three, where there is room.
    this.part = null;
    byId("tabs").append(...[null, INPUT, MODEL, SPARSE].map((part) =>
      Object.assign(html("button", {}, terms.panels[part] ?? "All"), { shows: part, onclick: () => this.change({ part }) })));
    byId("view").append(...views.flatMap((view, number) => !this.excerptsOf(number).length ? []
      : html("option", { value: number }, [view.rows, view.columns].map((mode) => modes[mode]?.name).join(" × "))));
    byId("view").hidden = byId("view").length < 2;
    byId("view").onchange = () => this.turn(Number(byId("view").value));
    byId("zoom-in").onclick = () => this.zoom(0.5);
    byId("zoom-out").onclick = () => this.zoom(2);
    byId("zoom-all").onclick = () => this.zoom(Infinity);
    byId("panels").onkeydown = (event) => this.press(event);
    byId("pictures").hidden = false;
    this.place = opening;
    this.turn(opening.view, opening.at);
    let width = innerWidth;
    addEventListener("resize", () => width !== (width = innerWidth) && this.draw());
  }

  get view() {
    return report.viewer.views[this.number];
  }

  excerptsOf(number) {
    return this.excerpts.filter((excerpt) => excerpt.view < 0 || excerpt.view === number);
  }

  change(state) {
    Object.assign(this, state);
    this.draw();
  }

  // Shows a place, close enough to see it, and takes the focus there from the control that asked.
  open(place, control) {
    this.place = place;
    byId("back").hidden = false;
    this.turn(place.view, place.at);
    const side = Math.max(...[this.view.rows, this.view.columns].map(lengthOf));
    const extents = [this.view.rows, this.view.columns].filter((mode) => mode >= 0)
      .map((mode) => (place.to[mode] - place.from[mode]) / lengthOf(mode));
    const small = Math.min(...extents) * side < CLOSE_SIDE / 4;
    if (small && side > 2 * CLOSE_SIDE && !report.viewer.terms.masked) this.zoom(CLOSE_SIDE / side);
    byId("back").onclick = () => reveal(control, "center");
    reveal(byId("viewer"), "start");
  }

  // Shows the whole picture of a view that is nearest to an index.
  turn(number, at = this.at) {
    this.number = number;
    this.at = this.nearest(at, this.excerptsOf(number));
    this.frame = { rows: [0, lengthOf(this.view.rows)], columns: [0, lengthOf(this.view.columns)] };
    byId("view").value = number;
    this.sliders = modes.flatMap(({ length }, mode) => (spans(this.view, mode) || length === 1 ? [] : this.slider(mode)));
    byId("sliders").replaceChildren(...this.sliders.map(({ element }) => element));
    this.draw();
  }

  nearest(at, excerpts) {
    const within = excerpts.map((excerpt) =>
      at.map((index, mode) => (spans(this.view, mode) ? index : clamp(index, excerpt.from[mode], excerpt.to[mode] - 1))));
    const distance = (other) => other.reduce((sum, index, mode) => sum + Math.abs(index - at[mode]) / lengthOf(mode), 0);
    return within.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  }

  // Moves to the nearest index of a mode that has a picture.
  seek(mode, index) {
    const { stops } = this.sliders.find((slider) => slider.mode === mode);
    const stop = stops.reduce((best, other) => (Math.abs(other - index) < Math.abs(best - index) ? other : best));
    this.change({ at: this.nearest(this.at.with(mode, stop), this.excerptsOf(this.number).filter((excerpt) => holds(excerpt, mode, stop))) });
  }

  slider(mode) {
    const indices = this.excerptsOf(this.number).flatMap(({ from, to }) =>
      Array.from({ length: to[mode] - from[mode] }, (_, step) => from[mode] + step));
    const stops = [...new Set(indices)].sort((a, b) => a - b);
    const input = html("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": modes[mode].name });
    input.oninput = () => this.seek(mode, stops[input.value]);
    const text = html("span", {});
    return { mode, stops, input, text, element: html("label", {}, input, text) };
  }

  // Scales the frame about the readout's entry. A side of a few entries stays whole.
  zoom(factor) {
    const { rows, columns, aspect } = this.view;
    const least = (mode) => Math.min(lengthOf(mode), factor < 0.5 && !aspect ? CLOSE_SIDE : 8);
    const span = (mode, [low, high]) => Math.max((high - low) * factor, least(mode));
    this.frameAround(this.at, span(rows, this.frame.rows), span(columns, this.frame.columns));
  }

  frameAround(at, height, width) {
    const range = (mode, wanted) => {
      const span = clamp(Math.round(wanted), 1, lengthOf(mode));
      const low = clamp(along(at, mode, 0) - Math.floor(span / 2), 0, lengthOf(mode) - span);
      return [low, low + span];
    };
    this.change({ at, frame: { rows: range(this.view.rows, height), columns: range(this.view.columns, width) } });
  }

  // Zooms to the rectangle that was dragged.
  select({ select: { left, top, width, height }, over }) {
    if (!width || !height) return;
    const [across, down] = [over.clientWidth, over.clientHeight];
    const { rows, columns } = this.frame;
    const middle = this.indexAt((left + width / 2) / across, (top + height / 2) / down);
    setTimeout(() => this.frameAround(middle, ((rows[1] - rows[0]) * height) / down, ((columns[1] - columns[0]) * width) / across));
  }

  press(event) {
    const { rows, columns, rising } = this.view;
    const up = rising ? 1 : -1;
    const [mode, step] = { ArrowLeft: [columns, -1], ArrowRight: [columns, 1], ArrowUp: [rows, up], ArrowDown: [rows, -up] }[event.key] ?? [-1];
    if (mode < 0) return;
    event.preventDefault();
    this.at = this.at.with(mode, clamp(this.at[mode] + step * this.excerptAt(this.at).widths[mode], 0, lengthOf(mode) - 1));
    const [low, high] = mode === rows ? this.frame.rows : this.frame.columns;
    if (this.at[mode] < low || this.at[mode] >= high) this.zoom(1);
    else this.read();
  }

  // The first index of the cell that is drawn at these shares of a picture's width and height.
  indexAt(x, y) {
    const { width, height, layers, layer, cell } = this.picks;
    const pixel = clamp(Math.floor(y * height), 0, height - 1) * width + clamp(Math.floor(x * width), 0, width - 1);
    const { from, widths, strides, counts } = layers[layer[pixel]];
    return from.map((first, mode) => first + (Math.floor(cell[pixel] / strides[mode]) % counts[mode]) * widths[mode]);
  }

  excerptAt(at) {
    return this.picks.layers.findLast((excerpt) => [this.view.rows, this.view.columns].every((mode) => holds(excerpt, mode, at[mode])));
  }

  // The pictures' size, in their true proportions if they have any. Wide ones are stacked.
  layOut() {
    const [rows, columns] = [this.frame.rows, this.frame.columns].map(([low, high]) => high - low);
    const room = byId("panels").clientWidth;
    const roomy = room >= 3 * NARROWEST_PANEL;
    const part = this.part ?? (roomy ? null : INPUT);
    const { aspect } = this.view;
    const [allRows, allColumns] = [this.view.rows, this.view.columns].map(lengthOf);
    const wide = aspect ? (aspect * allColumns) / allRows > 3 : allRows <= 12 && (allColumns > 60 || tickWidth(Math.max(0, this.view.rows), 99) > 120);
    const beside = part === null && !wide;
    const figure = beside ? Math.floor((room - 24) / 3) : room;
    const edges = margins(this.view, figure);
    // The controls, the pictures and the readout fit the screen together.
    const taken = byId("controls").offsetHeight + byId("sliders").offsetHeight + (roomy ? 100 : 130);
    const tallest = Math.max(100, (innerHeight - taken) / (part === null && wide ? 3 : 1) - (roomy ? 110 : 80));
    let width = figure - edges.left - edges.right;
    let height = Math.min(tallest, Math.max(rows * 14, Math.min(rows * 30, 0.8 * width)), Math.max(width, 420));
    if (aspect) {
      const ratio = (aspect * columns) / rows;
      height = Math.min(tallest, width / ratio);
      width = height * ratio;
    }
    byId("panels").classList.toggle("beside", beside);
    for (const tab of byId("tabs").children) {
      tab.setAttribute("aria-pressed", tab.shows === part);
      tab.hidden = tab.shows === null && !roomy;
    }
    this.figures.forEach((each, number) => (each.hidden = part !== null && part !== number));
    return { width: Math.max(2, Math.round(width)), height: Math.max(2, Math.round(height)), margins: edges };
  }

  draw() {
    const { view, frame, at } = this;
    for (const { mode, stops, input, text } of this.sliders) {
      input.value = stops.indexOf(at[mode]);
      text.textContent = naming(mode, label(mode, at[mode]));
      input.setAttribute("aria-valuetext", text.textContent);
    }
    const size = this.layOut();
    const layers = layersAt(this.excerptsOf(this.number), view, at);
    this.picks = pickCells(layers, view, at, frame, size.width, size.height);
    const found = survey(this.picks, view);
    const { from, to } = this.place;
    const here = at.every((index, mode) => spans(view, mode) || (from[mode] <= index && index < to[mode]));
    const partial = [view.rows, view.columns].some((mode) => mode >= 0 && to[mode] - from[mode] < lengthOf(mode));
    this.figures.forEach((figure, part) => {
      if (figure.hidden) return;
      const { over } = drawPanel(figure, view, frame, size, paint(this.picks, view, part, found), (plot) => this.select(plot));
      figure.lastChild.replaceWith(drawScale(part, found));
      outline(over.querySelector(".marker"), view, frame, here && partial && this.place);
      over.onpointermove = over.onpointerdown = (event) => {
        const box = over.getBoundingClientRect();
        this.at = this.indexAt((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
        this.read();
      };
    });
    byId("caption").textContent = this.caption(layers);
    this.read();
  }

  caption(layers) {
    const [down, across] = [this.view.rows, this.view.columns].map((mode) => along(layers[0].widths, mode, 1));
    const kept = report.viewer.terms.masked ? "any foreground in it" : "the one that changed most";
    return [
      "Point at a picture to read its values, and drag to zoom.",
      down * across > 1 && `A cell stands for ${down} × ${across} entries and shows ${kept}, so damage looks denser than it is.`,
      layers.length > 1 && "Around each finding every entry is shown.",
      ...this.sliders.map(({ mode, stops }) =>
        stops.length < lengthOf(mode) && `This page holds ${stops.length} of the ${lengthOf(mode)} slices by ${modes[mode].name}.`),
    ].filter(Boolean).join(" ");
  }

  // Says where the current entry is and what it holds, and points it out in each picture.
  read() {
    const { view, at } = this;
    const { terms, format, shades } = report.viewer;
    const excerpt = this.excerptAt(at);
    const from = at.map((index, mode) => excerpt.from[mode] + cellAlong(excerpt, mode, index) * excerpt.widths[mode]);
    const to = from.map((first, mode) => Math.min(first + excerpt.widths[mode], lengthOf(mode)));
    const where = modes.flatMap(({ length }, mode) => {
      if (mode === view.colour || length === 1) return [];
      const more = to[mode] - from[mode] - 1;
      return naming(mode, label(mode, from[mode]) + (!more ? "" : labelled(mode).length ? ` and the next ${more}` : ` to ${to[mode] - 1}`));
    });
    const cell = cellAt(excerpt, view, at);
    const { chosen } = salience(excerpt, view, cell);
    const channels = (text) => Array.from({ length: lengthOf(view.colour) }, (_, channel) => text(cell + channel)).join(", ");
    const precise = (value, digits) => (format.centre ? beside(value, shades.high - shades.low, digits - 1) : brief(value, digits));
    const difference = excerpt.input[chosen] - excerpt.model[chosen];
    const state = excerpt.states[chosen];
    const values = [
      `input ${channels((each) => (excerpt.states[each] === MISSING ? "missing" : precise(excerpt.input[each], 7)))}`,
      `${terms.model} ${channels((each) => precise(excerpt.model[each], excerpt.model[each] === excerpt.input[each] ? 7 : 5))}`,
      state === MISSING && terms.gap,
      state === OUTLIER && (terms.masked ? terms.outlier : `${terms.outlier} ${difference > 0 ? "+" : ""}${brief(difference)}`),
    ];
    byId("readout").replaceChildren(html("span", {}, where.join("; ")), html("strong", {}, values.filter(Boolean).join(" · ")));
    for (const probe of byId("panels").querySelectorAll(".probe")) outline(probe, view, this.frame, { from, to });
  }
}
