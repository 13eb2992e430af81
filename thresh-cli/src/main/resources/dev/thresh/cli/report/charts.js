// Draws a Chart with uPlot, and makes the axes that the pictures share with it.

const FONT = "11px system-ui, sans-serif";
const LETTER_WIDTH = 6.6;
const LONGEST_TICK = 20;
const MOST_DOTS = 40;
// A spectrum comes from a Gram matrix, which resolves no more decades than this.
const DECADES = 8;
const PALETTE = ["#2a78d6", "#e06c00", "#0a9a70", "#cc3d8f", "#8a63d2", "#a88b00", "#12a3bd", "#d6403a", "#7d8794", "#6a9c1f"];
const GRID = "#8883";
const STEPS = Array.from({ length: 10 }, (_, power) => (power ? [1, 2, 3, 5] : [1, 2, 5]).map((step) => step * 10 ** power)).flat();

const faint = () => getComputedStyle(document.querySelector(".note")).color;
const doubles = (text) => Array.from(new Float64Array(fromBase64(text).buffer));

const plainAxis = (name, more) => ({
  label: name, labelSize: 16, labelFont: FONT, font: FONT, gap: 3, stroke: faint,
  grid: { stroke: GRID, width: 1 }, ticks: { stroke: GRID, width: 1, size: 4 }, ...more,
});

// The pixels that the ticks of a mode need, if they may have so many letters.
function tickWidth(mode, letters) {
  const longest = Object.values(modes[mode].labels).reduce((most, text) => Math.max(most, text.length), 0);
  return Math.min(letters, longest || String(modes[mode].length).length) * LETTER_WIDTH;
}

// Ticks at round indices, or at the next whose label the page holds.
function indexAxis(mode, letters, space, more) {
  const splits = (plot, axis, low, high) => {
    const pixels = (axis === 0 ? plot.bbox.width : plot.bbox.height) / uPlot.pxRatio;
    const step = STEPS.find((size) => (size * pixels) / (high - low) >= space) ?? STEPS.at(-1);
    const known = labelled(mode);
    const ticks = [];
    for (let round = Math.ceil(low / step) * step + 0; round <= high; round += step) {
      const index = known.length ? known.find((each) => each >= round) : round;
      const clear = !ticks.length || ((index - ticks.at(-1)) * pixels) / (high - low) >= 0.9 * space;
      if (index <= high && clear) ticks.push(index);
    }
    return ticks;
  };
  const values = (_, ticks) => abbreviate(ticks.map((index) => label(mode, index)), letters);
  return plainAxis(abbreviate([modes[mode].name], 40)[0], { splits, values, ...more });
}

// Ticks have as many letters as leave room for four, on two lines if they need them.
function acrossAxis(mode, width, more) {
  const letters = clamp(Math.floor(width / 4 / LETTER_WIDTH), 10, LONGEST_TICK);
  const space = tickWidth(mode, letters) + 10;
  if (tickWidth(mode, Infinity) <= letters * LETTER_WIDTH) return indexAxis(mode, letters, space, { size: 22, ...more });
  const wrap = (text) => {
    const spelt = [...text];
    const gap = spelt.slice(0, letters + 1).findLastIndex((letter) => " ._/".includes(letter));
    const at = gap > 0 && spelt.length - gap - 1 <= letters ? gap : letters;
    return spelt.length <= letters ? text : `${spelt.slice(0, at).join("")}\n${spelt.slice(at).join("").trim()}`;
  };
  const axis = indexAxis(mode, 2 * letters, space, { size: 36, lineGap: 1.2, ...more });
  return { ...axis, values: (plot, ticks) => axis.values(plot, ticks).map(wrap) };
}

// Times are on the table's own clock, which is written as if it were UTC.
const clock = (seconds) => new Date(seconds * 1000).toISOString().replace("T", " ").replace(/(:00)?\.000Z|Z/, "");

function xAxis({ name, mode, seconds }, width) {
  if (mode >= 0) return acrossAxis(mode, width - 70);
  if (!seconds) return plainAxis(name, { size: 22, space: 36, incrs: STEPS });
  const [minute, day] = [60, 86400];
  const date = "\n{D} {MMM} {YYYY}";
  // Each row: the least step, the tick, and what it adds at a new year, month and day.
  const values = [
    [365 * day, "{YYYY}", null, null, null, null, null, null, 1],
    [28 * day, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
    [day, "{D} {MMM}", "\n{YYYY}", null, null, null, null, null, 1],
    [minute, "{HH}:{mm}", date, null, "\n{D} {MMM}", null, null, null, 1],
    [0, "{HH}:{mm}:{ss}", date, null, "\n{D} {MMM}", null, null, null, 1],
  ];
  return plainAxis(undefined, { size: 38, space: 58, values });
}

function yAxis(chart, logarithmic) {
  const values = (_, ticks) => ticks.map((tick) => (logarithmic ? brief(10 ** tick) : beside(tick, ticks[1] - ticks[0], 2)));
  const size = (_, texts) => 10 + LETTER_WIDTH * Math.max(2, ...(texts ?? []).map((text) => text.length));
  return plainAxis(chart.y, { values, size, space: 26, ...(logarithmic && { incrs: STEPS }) });
}

// The powers of ten that some lines span. uPlot's own logarithmic scale has no ticks past 1e32.
function decades(lines) {
  const logs = lines.flat().filter((value) => value > 0 && value < Infinity).map(Math.log10);
  const high = logs.length ? Math.ceil(Math.max(...logs)) : 0;
  return [Math.max(high - DECADES, Math.min(high - 1, Math.floor(Math.min(...logs)))), high];
}

function drawMarks(plot, marks) {
  const { ctx, bbox } = plot;
  const ratio = uPlot.pxRatio;
  ctx.save();
  ctx.font = `600 ${11 * ratio}px system-ui, sans-serif`;
  [ctx.textAlign, ctx.textBaseline] = ["center", "bottom"];
  const written = [];
  for (const { from, to, text } of marks) {
    const [left, right] = [from, to].map((x) => clamp(plot.valToPos(x, "x", true), bbox.left, bbox.left + bbox.width));
    const narrow = right - left < 3 * ratio;
    ctx.fillStyle = narrow ? "#d6403a99" : "#d6403a26";
    ctx.fillRect(narrow ? left - ratio : left, bbox.top, narrow ? 2 * ratio : right - left, bbox.height);
    const half = ctx.measureText(text).width / 2;
    const middle = Math.min((left + right) / 2, ctx.canvas.width - half);
    if (written.every((other) => Math.abs(other.middle - middle) > other.half + half + 2 * ratio)) {
      ctx.fillStyle = "#d6403a";
      ctx.fillText(text, middle, bbox.top - ratio);
      written.push({ middle, half });
    }
  }
  ctx.restore();
}

function plotChart(chart, figure, onPick) {
  const { x, style } = chart;
  const places = x.seconds ? doubles(x.seconds) : x.positions;
  const exact = chart.lines.map((line) => doubles(line.values));
  const log = style === "LOGARITHMIC" && decades(exact);
  const lines = exact.map((values) =>
    values.map((value) => (!Number.isFinite(value) ? null : log ? Math.max(Math.log10(value), log[0]) : value)));
  const banded = style === "BANDED";
  const size = () => ({ width: figure.firstChild.clientWidth, height: 220 });
  const spread = (values) => values.reduce((a, b) => (b > a ? b : a), -Infinity) - values.reduce((a, b) => (b < a ? b : a), Infinity);
  const series = chart.lines.map(({ name }, number) => {
    const edge = banded && number >= lines.length - 2;
    const range = log ? Infinity : spread(exact[number]);
    return {
      label: name,
      stroke: edge ? "#0000" : PALETTE[number % PALETTE.length],
      dash: !banded && number >= PALETTE.length ? [6, 3] : [],
      class: edge ? "edge" : "line",
      width: 1.5,
      points: { show: !edge && places.length <= MOST_DOTS, size: 4 },
      value: (_, value, __, at) => (at === null ? "" : beside(exact[number][at], range)),
    };
  });
  const where = (_, place) => (place === null ? "" : x.seconds ? clock(place) : x.mode < 0 ? place : label(x.mode, place));
  const plot = new uPlot({
    ...size(),
    padding: [16, x.mode < 0 ? 20 : 8 + Math.min(36, tickWidth(x.mode, LONGEST_TICK) / 2), 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    scales: { x: { time: Boolean(x.seconds) }, y: log ? { range: log } : {} },
    axes: [xAxis(x, size().width), yAxis(chart, log)],
    series: [{ label: x.name, value: where }, ...series],
    bands: banded ? [{ series: [lines.length, lines.length - 1], fill: "#2a78d630" }] : [],
    legend: { isolate: !banded },
    cursor: { y: false },
    hooks: { drawAxes: [(drawn) => drawMarks(drawn, chart.marks)] },
  }, [places, ...lines], figure);
  // A touch screen has no hover.
  plot.over.addEventListener("click", (event) => {
    plot.setCursor({ left: event.offsetX, top: event.offsetY });
    onPick?.(plot.posToVal(event.offsetX, "x"));
  });
  new ResizeObserver(() => plot.width !== size().width && plot.setSize(size())).observe(figure);
  return plot;
}

// The chart is drawn once its figure is on the page and has a width.
function drawChart(chart, onPick) {
  const figure = html("figure", { class: "chart", tabindex: -1 }, html("figcaption", {}, chart.title));
  queueMicrotask(() => (figure.plot = plotChart(chart, figure, onPick)));
  return figure;
}
