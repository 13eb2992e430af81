// Draws a Chart as SVG. Text only ever enters the page as text nodes.

const CHART = { width: 340, height: 190, left: 52, right: 8, top: 16, bottom: 20 };
const MOST_DOTS = 48;
const LONGEST_END = 22;
// A spectrum comes from a Gram matrix, which resolves no more decades than this.
const DECADES = 8;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function brief(value) {
  const rounded = Number(Number(value).toPrecision(3));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e5);
  return plain ? String(rounded) : rounded.toExponential().replace("+", "");
}

// A scale has a range, ticks within it, and a function from a value to its place in the range.
function logarithmicScale(values, decades) {
  const logs = values.filter((value) => value > 0).map(Math.log10);
  const high = logs.length ? Math.ceil(Math.max(...logs)) : 0;
  const low = Math.max(high - decades, Math.min(high - 1, Math.floor(Math.min(...logs))));
  const ticks = [];
  for (let power = high; power >= low; power -= Math.ceil((high - low) / 5)) ticks.push(10 ** power);
  return { low, high, ticks, place: (value) => Math.max(low, Math.log10(Math.max(value, 0))) };
}

function linearScale(values) {
  const least = Math.min(0, ...values);
  const most = Math.max(0, ...values) || (least ? 0 : 1);
  const power = 10 ** Math.floor(Math.log10((most - least) / 4));
  const step = [1, 2, 5, 10].map((m) => m * power).find((size) => (most - least) / size <= 4.001);
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  const ticks = Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
  return { low: first * step, high: last * step, ticks, place: (value) => value };
}

function drawLine(line, number, x, y) {
  const points = line.positions
    .map((position, i) => [position, line.values[i]])
    .filter(([, value]) => Number.isFinite(value));
  const path = points.map(([position, value]) => `${x(position)},${y(value)}`).join(" ");
  const dots = (points.length > MOST_DOTS ? [] : points).map(([position, value]) =>
    svg("circle", { cx: x(position), cy: y(value), r: 2 }, svg("title", {}, brief(value))));
  return svg("g", { class: `line-${number}` }, svg("polyline", { points: path }), ...dots);
}

function drawChart(chart, decades = Infinity) {
  const { width, height, left, right, top, bottom } = CHART;
  const values = chart.lines.flatMap((line) => line.values).filter(Number.isFinite);
  const scale = chart.logarithmic ? logarithmicScale(values, decades) : linearScale(values);
  const last = Math.max(1, ...chart.lines.map((line) => line.positions.at(-1)));
  const x = (position) => left + (position / last) * (width - left - right);
  const y = (value) =>
    top + ((scale.high - scale.place(value)) / (scale.high - scale.low)) * (height - top - bottom);

  const plot = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": chart.title });
  for (const tick of scale.ticks) {
    plot.append(
      svg("line", { class: "rule", x1: left, x2: width - right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, brief(tick)));
  }
  chart.ends.forEach((end, i) => {
    const text = end.length > LONGEST_END ? end.slice(0, LONGEST_END) + "…" : end;
    plot.append(svg("text", { x: x(i * last), y: height - 4, "text-anchor": i ? "end" : "start" }, text));
  });
  plot.append(...chart.lines.map((line, number) => drawLine(line, number, x, y)).reverse());
  if (chart.rank > 0) {
    const at = x(Math.min(last, chart.rank - 1));
    const side = at > width / 2 ? "end" : "start";
    plot.append(
      svg("line", { class: "mark", x1: at, x2: at, y1: top - 3, y2: height - bottom }),
      svg("text", { class: "rank", x: at, y: top - 6, "text-anchor": side }, `rank ${chart.rank}`));
  }
  const legend = chart.lines.map((line, number) => html("span", { class: `line-${number}` }, line.name));
  return html("figure", {}, html("figcaption", {}, chart.title), plot, html("div", { class: "legend" }, ...legend));
}
