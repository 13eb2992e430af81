// Fills the page from the Report that is embedded in it.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const { shades, galleries } = report.figures;

// Pictures arrive in the bytes of Shades: 0 is missing, and 128 is "no outlier" in the sparse part.
const SPARSE = 2;
const MISSING = [255, 200, 0];
const [BELOW, NONE, ABOVE] = [[21, 101, 192], [255, 255, 255], [198, 40, 40]];
const WIDEST = 2.5;
const TALLEST = 0.7;

function outlierColour(byte) {
  const [full, strength] = [byte < 128 ? BELOW : ABOVE, Math.abs(byte - 128) / 127];
  return NONE.map((plain, channel) => plain + (full[channel] - plain) * strength);
}

const OUTLIER_COLOURS = Array.from({ length: 256 }, (_, byte) => outlierColour(byte));

async function paint(canvas, gallery, slice, part) {
  const image = new Image();
  canvas.latest = image;
  image.src = "data:image/png;base64," + slice.pictures[part];
  await image.decode();
  if (canvas.latest !== image) return;
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.style.aspectRatio = Math.min(WIDEST, Math.max(TALLEST, gallery.aspect));
  canvas.classList.toggle("enlarged", Math.min(image.width, image.height) < canvas.clientWidth / 2);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  const bytes = pixels.data;
  let anyMissing = false;
  for (let at = 0; at < bytes.length; at += 4) {
    if (!(bytes[at] && bytes[at + 1] && bytes[at + 2])) {
      bytes.set(MISSING, at);
      anyMissing = true;
    } else if (part === SPARSE) {
      bytes.set(OUTLIER_COLOURS[bytes[at]], at);
    }
  }
  context.putImageData(pixels, 0, 0);
  if (anyMissing) byId("missing").hidden = false;
}

function panel(name, part) {
  const rgb = (...colours) => colours.map((colour) => `rgb(${colour})`);
  const [low, high, colours] = part !== SPARSE ? [brief(shades.low), brief(shades.high), ["#000", "#fff"]]
    : report.masked ? ["still", "moving", rgb(NONE, ABOVE).map((colour) => `${colour} 50%`)]
    : [brief(-shades.reach), brief(shades.reach), rgb(BELOW, NONE, ABOVE)];
  const bar = html("span", { style: `background: linear-gradient(to right, ${colours})` });
  return html("figure", {},
    html("figcaption", {}, name),
    html("canvas", { role: "img", "aria-label": name }),
    html("div", { class: "scale" }, low, bar, high));
}

function show(view, place) {
  const gallery = galleries[view];
  const slice = gallery.slices[place ?? Math.floor(gallery.slices.length / 2)];
  byId("axis").value = view;
  byId("slider").max = gallery.slices.length - 1;
  byId("slider").value = gallery.slices.indexOf(slice);
  byId("slider").hidden = gallery.slices.length < 2;
  byId("position").textContent = gallery.mode < 0 ? "" : `${gallery.axis}: ${slice.label}`;
  byId("caption").textContent = gallery.caption;
  byId("panels").querySelectorAll("canvas").forEach((canvas, part) => paint(canvas, gallery, slice, part));
}

function thumbnail(ranking, entry) {
  const view = galleries.findIndex((gallery) => gallery.mode === ranking.mode);
  const place = galleries[view]?.slices.findIndex((slice) => slice.index === entry.index) ?? -1;
  if (place < 0) return [];
  const canvas = html("canvas", {});
  paint(canvas, galleries[view], galleries[view].slices[place], 0);
  const button = html("button", {}, entry.label, canvas);
  button.onclick = () => {
    show(view, place);
    byId("slices").scrollIntoView({ behavior: "smooth" });
  };
  return [button];
}

function drawRanking(ranking) {
  const row = (tag, ...cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  const rows = ranking.entries.map((entry) =>
    row("td", entry.label, Number(entry.score).toFixed(2), (100 * entry.share).toFixed(1) + "%"));
  return html("div", {},
    html("h3", {}, ranking.axis),
    html("div", { class: "worst" }, ...ranking.entries.slice(0, 3).flatMap((entry) => thumbnail(ranking, entry))),
    html("table", {}, row("th", "slice", "score", report.parts[SPARSE].toLowerCase()), ...rows));
}

function section(id, cards) {
  byId(id).append(...cards);
  byId(id).parentElement.hidden = cards.length === 0;
}

byId("warnings").append(...report.warnings.map((warning) => html("li", {}, warning)));
byId("facts").append(...Object.entries(report.facts).map(([name, value]) =>
  html("div", {}, html("dt", {}, name), html("dd", {}, value))));
byId("panels").append(...report.parts.map(panel));
byId("axis").append(...galleries.map((gallery, view) => html("option", { value: view }, gallery.axis)));
byId("axis").onchange = () => show(byId("axis").value);
byId("slider").oninput = () => show(byId("axis").value, byId("slider").value);
byId("controls").hidden = galleries.length === 1 && galleries[0].slices.length === 1;
show(0);
section("spectra", report.figures.spectra.map((chart) => drawChart(chart, DECADES)));
section("factors", report.figures.factors.map((chart) => drawChart(chart)));
section("course", report.course.map((chart) => drawChart(chart)));
section("rankings", report.rankings.map(drawRanking));
// In a video, when things move matters more than any spectrum.
if (report.masked) byId("slices").after(byId("course").parentElement, byId("rankings").parentElement);
