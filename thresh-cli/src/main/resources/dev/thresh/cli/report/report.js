// Fills the page from the Report that is embedded in it.

const sentence = (text) => text.replace(/^[a-z](?=[a-z]*\s)/, (letter) => letter.toUpperCase()) + (/[.!?]$/.test(text) ? "" : ".");

// Scrolls to an element and takes the keyboard's focus along.
function reveal(element, block) {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block });
}

function drawVerdict() {
  const doubtful = warnings.some((warning) => warning.nextStep);
  const [kind, verdict] = doubtful ? ["doubtful", "Doubtful: do not rely on this result yet"]
    : warnings.length ? ["warned", "Read this before you use the result"] : ["clear", "No doubts or warnings"];
  const items = warnings.map(({ finding, nextStep }) =>
    html("li", {}, sentence(finding), ...(nextStep ? [html("p", {}, html("strong", {}, "Next step: "), `${nextStep}.`)] : [])));
  byId("verdict").className = kind;
  byId("verdict").append(html("strong", {}, verdict), html("ul", { id: "warnings" }, ...items));
}

function drawTable({ columns, rows }, figures) {
  const drawRow = ({ cells: [first, ...rest], place, chart }) => {
    const opens = place !== null || chart !== null;
    const name = opens ? html("button", {}, first) : first;
    const row = html("tr", {}, html("th", { scope: "row" }, name), ...rest.map((cell) => html("td", {}, cell)));
    if (opens) row.onclick = async () => (place ? (await viewer).open(place, name) : reveal(figures[chart], "center"));
    return row;
  };
  const opening = rows.some((row) => row.place !== null || row.chart !== null);
  return html("div", { class: `table ${opening ? "opening" : "plain"} ${columns.length > 3 ? "wide" : ""}` },
    html("table", {},
      html("thead", {}, html("tr", {}, ...columns.map((column) => html("th", { scope: "col" }, column)))),
      html("tbody", {}, ...rows.map(drawRow))));
}

function drawSection({ title, note, tables, charts }) {
  if (!tables.length && !charts.length) return [];
  const seek = async (frame) => {
    (await viewer).seek(0, frame);
    reveal(byId("viewer"), "nearest");
  };
  const figures = charts.map((chart) => drawChart(chart, report.viewer?.terms.masked && chart.x.positions.length > 1 ? seek : null));
  return html("section", {},
    html("h2", {}, title),
    html("p", { class: "note" }, note),
    html("div", { class: "grid" }, ...tables.map((table) => drawTable(table, figures))),
    html("div", { class: "grid charts" }, ...figures));
}

const viewer = report.viewer
  && Promise.all(report.viewer.excerpts.map((excerpt) => decode(excerpt, report.viewer.format))).then((excerpts) => new Viewer(excerpts));

drawVerdict();
byId("facts").append(...Object.entries(report.facts).map(([name, value]) =>
  html("div", {}, html("dt", {}, name), html("dd", {}, value))));
byId("findings").append(...report.findings.flatMap(drawSection));
byId("details").append(...report.details.flatMap(drawSection));
