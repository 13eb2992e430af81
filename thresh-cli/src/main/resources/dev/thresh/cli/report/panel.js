// One picture of the viewer: its axes, its colours and their scale.

const [INPUT, MODEL, SPARSE] = [0, 1, 2];
const GAP = [255, 200, 0];
const [BELOW, NEITHER, ABOVE] = [[21, 101, 192], [255, 255, 255], [198, 40, 40]];
// The least outlier has this much of the full colour, so that it can be seen beside the largest.
const FAINTEST = 0.3;
const rgb = (colour) => `rgb(${colour})`;

function outlierColour(difference, reach) {
  const strength = FAINTEST + (1 - FAINTEST) * Math.sqrt(Math.min(1, Math.abs(difference) / reach || 0));
  return (difference < 0 ? BELOW : ABOVE).map((full) => 255 + (full - 255) * strength);
}

function paint(picks, view, part, found) {
  const { low, high } = found;
  const { terms } = report.viewer;
  const image = new ImageData(picks.width, picks.height);
  const pixels = image.data.fill(255);
  const deep = view.colour < 0 ? 0 : 1;
  for (let pixel = 0; pixel < picks.cell.length; pixel++) {
    const excerpt = picks.layers[picks.layer[pixel]];
    const cell = picks.cell[pixel];
    const { chosen } = salience(excerpt, view, cell);
    const state = excerpt.states[chosen];
    if (state === MISSING && (part === INPUT || (part === SPARSE && terms.gap))) {
      pixels.set(GAP, 4 * pixel);
    } else if (part !== SPARSE) {
      const values = part === INPUT ? excerpt.input : excerpt.model;
      for (let channel = 0; channel < 3; channel++) {
        pixels[4 * pixel + channel] = 255 * ((values[cell + channel * deep] - low) / (high - low));
      }
    } else if (state === OUTLIER) {
      pixels.set(terms.masked ? ABOVE : outlierColour(excerpt.input[chosen] - excerpt.model[chosen], found.reach), 4 * pixel);
    }
  }
  return image;
}

function drawScale(part, found) {
  const { low, high } = found;
  const { terms } = report.viewer;
  const bar = (colours) => html("span", { class: "bar", style: `background: linear-gradient(to right, ${colours})` });
  const key = (colour, text) => [html("span", { class: "key", style: `background: ${rgb(colour)}` }), text];
  const scale = (...items) => html("div", { class: "scale" }, ...items.map((item) => (item.nodeType ? item : html("span", {}, item))));
  if (part !== SPARSE) {
    const [least, most] = [low, high].map((end) => beside(end, high - low, 2));
    return scale((found.below ? "≤ " : "") + least, bar(["#000", "#fff"]), (found.above ? "≥ " : "") + most,
      ...(found.gaps && part === INPUT ? key(GAP, "missing") : []));
  }
  const gaps = found.gaps && terms.gap ? key(GAP, terms.gap) : [];
  if (terms.masked) return scale(...key(ABOVE, terms.outlier));
  if (!found.outliers) return scale(...(gaps.length ? gaps : ["none here"]));
  const stops = [-1, -0.6, -0.3, -0.1, -1e-9, 1e-9, 0.1, 0.3, 0.6, 1]
    .map((share) => `${rgb(outlierColour(share, 1))} ${50 + 50 * share}%`);
  const reach = brief(found.reach || Infinity);
  return scale(`-${reach}`, bar(stops), `+${reach}`, ...gaps);
}

// The pixels beside a picture, for its axes, in a figure of that width.
function margins(view, width) {
  const letters = clamp(Math.floor(width / 3 / LETTER_WIDTH), 8, 26);
  return { letters, left: view.rows < 0 ? 12 : Math.ceil(tickWidth(view.rows, letters)) + 26, right: 14 };
}

// Draws a picture of the given size in CSS pixels. `frame` holds the ranges of indices that it shows.
function drawPanel(figure, view, frame, size, image, onSelect) {
  const range = ([low, high]) => [low - 0.5, high - 0.5];
  const hidden = { show: false };
  const bare = { grid: hidden };
  const { letters, left, right } = size.margins;
  const across = view.columns < 0 ? hidden : acrossAxis(view.columns, size.width, bare);
  const height = size.height + (view.columns < 0 ? 0 : across.size + across.labelSize) + 6;
  // uPlot takes its size a moment later, and until then the page must not shrink.
  figure.querySelector(".plot").style.height = `${height}px`;
  figure.plot?.destroy();
  figure.plot = new uPlot({
    width: size.width + left + right,
    height,
    padding: [6, right, 0, view.rows < 0 ? left : 0],
    scales: { x: { time: false, range: range(frame.columns) }, y: { range: range(frame.rows), dir: view.rising ? 1 : -1 } },
    axes: [
      across,
      view.rows < 0 ? hidden : indexAxis(view.rows, letters, labelled(view.rows).length ? 13 : 28, { ...bare, size: left - 16 }),
    ],
    series: [{}, { paths: () => null, points: hidden }],
    legend: hidden,
    cursor: { x: false, y: false, points: hidden, drag: { x: true, y: true, setScale: false, dist: 8 } },
    hooks: { setSelect: [onSelect] },
  }, [[0, 1], [0, 1]], figure.querySelector(".plot"));
  const canvas = html("canvas", { class: "picture", role: "img", "aria-label": figure.firstChild.textContent, width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  figure.plot.under.append(canvas);
  figure.plot.over.append(html("div", { class: "outlines" }, html("div", { class: "marker" }), html("div", { class: "probe" })));
  return figure.plot;
}

// Puts an outline around a box of indices, or hides it if there is none.
function outline(element, view, frame, box) {
  element.hidden = !box;
  if (!box) return;
  const share = (mode, [low, high]) =>
    [along(box.from, mode, 0), along(box.to, mode, 1)].map((index) => (100 * (index - low)) / (high - low));
  const [left, right] = share(view.columns, frame.columns);
  const [first, last] = share(view.rows, frame.rows);
  Object.assign(element.style, {
    left: `${left}%`, width: `${right - left}%`, top: `${view.rising ? 100 - last : first}%`, height: `${last - first}%`,
  });
}
