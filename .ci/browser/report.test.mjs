import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { MARKUP, ODD_NAME, STATIONS, usualRiders, writeInputs } from "./inputs.mjs";

const root = resolve(import.meta.dirname, "../..");
const work = join(root, "target/reports-in-browser");
const command = resolve(root, process.env.THRESH ?? "thresh");
const SCREENS = { desktop: { width: 1280, height: 850 }, phone: { width: 375, height: 667 } };

// The command that makes each report. One runs when a test first needs it.
const RUNS = {
  table: () => ["decompose", ODD_NAME],
  large: () => ["decompose", "large.npy"],
  offset: () => ["decompose", "offset.npy"],
  components: () => ["decompose", "five.npy", "--method", "cp", "--ranks", "5", "--compare-ranks", "4-5"],
  tubal: () => ["decompose", "noise.npy", "--method", "tsvd"],
  tall: () => ["decompose", converted("tall.npy", "tall.png")],
  doubtful: () => ["decompose", "noise.npy"],
  projection: () => ["project", run("large").folder, "new.npy"],
  "doubtful-model": () => ["project", run("doubtful").folder, "more-noise.npy"],
  lines: () => ["repair", converted("lines.npy", "lines.png"), "-o", "mended.png", "--report", "lines/report.html"],
  thick: () => ["repair", "thick.nii", "-o", "mended.nii", "--report", "thick/report.html"],
  street: () => ["foreground", converted("street.npy", "street.mkv"), "--no-previews"],
  events: () => ["events", "timed.csv"],
  "cut-foreground": () => ["foreground", cutVideo(), "--no-previews"],
  "cut-decompose": () => ["decompose", cutVideo(), "--no-previews", "--method", "hooi", "--ranks", "1,2,2"],
};
const done = new Map();
let browser;

function thresh(...words) {
  const { status, stderr } = spawnSync(command, [...words, "--quiet", "--force"], { cwd: work, encoding: "utf8" });
  assert.ok(status === 0 || status === 3, stderr);
  return stderr;
}

function converted(from, to) {
  thresh("convert", from, to);
  return to;
}

function cutVideo() {
  const whole = readFileSync(join(work, converted("small.npy", "small.mkv")));
  writeFileSync(join(work, "cut.mkv"), whole.subarray(0, (2 * whole.length) / 3));
  return "cut.mkv";
}

function run(name) {
  if (!done.has(name)) {
    const words = RUNS[name]();
    mkdirSync(join(work, name));
    done.set(name, { folder: join(work, name), said: thresh(...words, ...(words.includes("-o") ? [] : ["-o", name])) });
  }
  return done.get(name);
}

before(async () => {
  rmSync(work, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });
  writeInputs(work);
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"],
  });
});

after(() => browser?.close());

// Opens a report as a file. Any error, message or request fails the test.
async function open(context, name, screen = "desktop") {
  const url = pathToFileURL(join(run(name).folder, "report.html")).href;
  const page = await browser.newPage({ offline: true, viewport: SCREENS[screen], timezoneId: "Asia/Kolkata" });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() !== url && !request.url().startsWith("data:") && problems.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  await page.evaluate(async () => void (await viewer));
  return page;
}

const section = (page, title) => page.locator("section", { has: page.getByRole("heading", { name: title }) });
const rows = (page, title) =>
  section(page, title).locator(".table tbody tr").evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
const panel = (page, part) => page.locator("#panels figure").nth(part);
const readout = (page) => page.textContent("#readout");
const near = (value, expected, within) => assert.ok(Math.abs(value - expected) <= within, `${value} is not near ${expected}`);

// What uPlot wrote beside the ticks of an axis.
const ticks = (figure, axis) => figure.evaluate((node, number) => node.plot.axes[number]._values.filter(Boolean), axis);

// The pixels of a picture whose red, green and blue pass a test, as shares of its width and height.
async function pixels(page, part, passes) {
  const { data, width, height } = await panel(page, part).locator(".picture").evaluate((canvas) => {
    const { width, height } = canvas;
    return { data: canvas.getContext("2d").getImageData(0, 0, width, height).data, width, height };
  });
  const found = [];
  for (let at = 0; at < width * height; at++) {
    if (passes(...data.slice(4 * at, 4 * at + 3))) found.push({ x: ((at % width) + 0.5) / width, y: (Math.floor(at / width) + 0.5) / height });
  }
  return Object.assign(found, { width, height });
}

async function pointAt(page, part, x, y) {
  const { width, height } = await panel(page, part).locator(".u-over").boundingBox();
  await panel(page, part).locator(".u-over").hover({ position: { x: x * width, y: y * height } });
}

const onScreen = (locator) => locator.evaluate((node) => {
  const { top, bottom, left, right } = node.getBoundingClientRect();
  return top >= -1 && bottom <= innerHeight + 1 && left >= 0 && right <= innerWidth && bottom > top;
});

async function proportions(page) {
  const { width, height } = await panel(page, 0).locator(".picture").boundingBox();
  return width / height;
}

for (const name of Object.keys(RUNS)) {
  for (const screen of Object.keys(SCREENS)) {
    test(`${name}, on a ${screen}: it fits, and each row opens its place in view of the keyboard`, async (context) => {
      const page = await open(context, name, screen);
      assert.ok(statSync(join(run(name).folder, "report.html")).size < 10e6);
      assert.ok(await onScreen(page.locator("#verdict > strong")));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), SCREENS[screen].width);
      assert.equal(await page.locator("img, b").count(), 0);
      await page.screenshot({ path: join(work, `${name}-${screen}.png`), fullPage: true });
      for (const chart of await page.locator(".chart").all()) assert.ok((await ticks(chart, 1)).length >= 2);

      for (const table of await page.locator(".opening").all()) {
        await table.locator("button").last().press("Enter");
        const opened = page.locator("#viewer:focus, .chart:focus");
        assert.ok(await onScreen(opened), "the controls, the picture and its readout are on screen together");
        if (await page.locator("#viewer:focus").count()) {
          await page.locator("#back").press("Enter");
          assert.ok(await onScreen(table.locator("button:focus")));
        }
      }
    });
  }
}

test("three hours at one station are the first finding, with their values, and open there", async (context) => {
  const page = await open(context, "table");
  const [where, entries, observed, expected] = (await rows(page, "Largest outliers"))[0];
  assert.equal(where, `station: ${STATIONS[2]}; day: 2024-01-10; hour: 14:00 to 16:00`);
  assert.ok((await page.textContent("#finding")).includes(where));
  assert.equal(entries, "3");
  near(observed - expected, 900, 15);

  await page.getByRole("slider").press("End");
  await page.getByRole("button", { name: where }).click();
  const red = await pixels(page, 2, (r, g) => r > 150 && g < 70);
  near(red.length / red.width / red.height, 3 / (28 * 24), 0.001);
  await pointAt(page, 0, 15.5 / 24, 9.5 / 28);
  const [, input, model] = (await readout(page)).match(/east side.*2024-01-10; hour: 15:00input (\d+) · expected ([\d.]+) · outlier \+/);
  assert.ok(readFileSync(join(work, ODD_NAME), "utf8").includes(`east side, entries only",2024-01-10,15:00,${input}\n`));
  near(model, usualRiders(2, 9, 15), 5);

  await page.locator("#panels").press("ArrowDown");
  assert.match(await readout(page), /2024-01-11; hour: 15:00/);
  assert.ok((await ticks(panel(page, 0), 0)).includes("10:00"));
  assert.ok((await ticks(panel(page, 0), 1)).includes("2024-01-11"));
});

test("the outliers' scale reaches the largest, and the grey one says that it clips", async (context) => {
  const page = await open(context, "table");
  const ends = (part) => panel(page, part).locator(".scale span").allTextContents();
  near((await ends(2))[2], 900, 15);
  assert.match((await ends(0))[2], /^≥ \d+/);
  await page.getByRole("slider").press("Home");
  assert.deepEqual(await ends(2), ["none here"]);
});

test("the readout keeps the digits of data on a large offset", async (context) => {
  assert.match(await readout(await open(context, "offset")), /mode 0: 3; mode 1: 4; mode 2: 5input 1\.00000007725e9 /);
});

test("dead lines survive the reduction of a picture, on any screen, and can be zoomed", async (context) => {
  for (const screen of Object.keys(SCREENS)) {
    const page = await open(context, "lines", screen);
    const listed = (await rows(page, "Largest changes")).slice(0, 3).map(([where]) => where);
    assert.deepEqual(listed.sort(), ["column: 1001", "row: 301", "row: 778"]);
    for (const [part, tab, passes] of [[0, "Input", (red) => red === 0], [2, "Changes", (red) => red < 130]]) {
      await page.getByRole("button", { name: tab, exact: true }).click();
      const dead = await pixels(page, part, passes);
      for (const row of [301, 778]) assert.ok(dead.filter(({ y }) => Math.abs(y - row / 1200) < 2 / dead.height).length >= 0.95 * dead.width);
      assert.ok(dead.filter(({ x }) => Math.abs(x - 1001 / 1800) < 2 / dead.width).length >= 0.95 * dead.height);
    }
    await page.getByRole("button", { name: "row: 301" }).click();
    const close = await pixels(page, 2, (red) => red < 130);
    assert.ok(close.length >= 4 * close.width);
    assert.match(await readout(page), /^row: 301; column: \d+input 0 · repaired \d+/);
  }
});

test("dragging and the buttons zoom", async (context) => {
  const page = await open(context, "lines");
  const columns = async () => (await ticks(panel(page, 1), 0)).map(Number);
  await pointAt(page, 0, 0.5, 0.5);
  await page.mouse.down();
  await pointAt(page, 0, 0.75, 0.75);
  await page.mouse.up();
  await page.waitForFunction(() => document.querySelector("#panels figure").plot.scales.x.min > 0);
  assert.ok((await columns()).every((column) => column >= 890 && column <= 1360));
  await page.getByRole("button", { name: "Whole" }).click();
  assert.equal((await columns())[0], 0);
});

test("filled gaps are listed, and show among the changes", async (context) => {
  const page = await open(context, "thick");
  assert.deepEqual((await rows(page, "Gaps filled"))[0].slice(0, 2), ["i: 10 to 13; j: 20 to 22; k: 6", "12"]);
  await section(page, "Gaps filled").getByRole("button").click();
  const filled = await pixels(page, 2, (red, green, blue) => red === 255 && green === 200 && blue === 0);
  near(filled.length / filled.width / filled.height, 12 / 1600, 0.001);
  assert.ok(filled.every(({ x, y }) => x > 0.24 && x < 0.36 && y > 0.41 && y < 0.51), "j runs upwards");
  assert.match(await readout(page), /input missing · repaired .* · filled/);
});

test("a large tensor opens on a damaged slice, and every slice that is listed can be opened", async (context) => {
  const page = await open(context, "large");
  assert.match(await readout(page), /^mode 0: (17|118);/);
  const listed = await rows(page, "Largest outliers");
  assert.deepEqual(listed.slice(0, 2).map(([where]) => where).sort(), ["mode 0: 118", "mode 0: 17"]);
  await page.getByRole("button", { name: "mode 0: 77; mode 1: 5; mode 2: 61" }).click();
  assert.match(await readout(page), /^mode 0: 77; mode 1: 5; mode 2: 61input .* outlier -500$/);

  const tables = await section(page, "Slices that stand out").locator("table").all();
  assert.ok(tables.length > 0);
  for (const table of tables) {
    for (const button of await table.getByRole("button").all()) {
      await button.click();
      assert.match(await readout(page), new RegExp(`${await table.locator("th").first().textContent()}: ${await button.textContent()}\\D`));
    }
  }
});

test("a projection leads with its least usual sample", async (context) => {
  const page = await open(context, "projection");
  assert.match(await page.textContent("#finding"), /The least usual is sample 4\./);
  assert.equal((await rows(page, "Samples least like"))[0][0], "4");
  assert.match(await readout(page), /^mode 0: 4;/);
});

for (const name of ["doubtful", "doubtful-model"]) {
  test(`${name}: the doubt comes first, with its next step, and no rank is stated as fact`, async (context) => {
    const page = await open(context, name);
    assert.match(await page.textContent("#verdict > strong"), /^Doubtful/);
    const { doubts } = JSON.parse(readFileSync(join(run(name).folder, "summary.json")));
    assert.deepEqual(await page.locator("#warnings p").allTextContents(), doubts.map((doubt) => `Next step: ${doubt.next_step}.`));
    assert.match(await page.textContent("#finding"), /in doubt\.$/);
    assert.doesNotMatch(await page.textContent("#finding"), /has a low-rank part/);
  });
}

for (const [name, about] of [["cut-foreground", /cut\.mkv/], ["cut-decompose", /cut\.mkv/], ["doubtful-model", /the model was doubtful/]]) {
  test(`${name}: the terminal, the summary and the page have the same warnings`, async (context) => {
    const { folder, said } = run(name);
    const { warnings } = JSON.parse(readFileSync(join(folder, "summary.json")));
    assert.match(warnings.join(), about);
    assert.deepEqual(said.trim().split("\n").map((line) => line.replace(/^thresh: (doubtful result: |warning: )?/, "")).sort(), warnings.toSorted());
    const shown = await (await open(context, name)).locator("#warnings li").allTextContents();
    assert.deepEqual(shown.map((text) => text.replace(".Next step:", ";").slice(1, -1)), warnings.map((text) => text.slice(1)));
  });
}

test("every CP component is drawn with its weight, on axes with ticks between their ends", async (context) => {
  const page = await open(context, "components");
  const charts = await section(page, "Components").locator(".chart").all();
  assert.equal(charts.length, 3);
  for (const chart of charts) {
    const names = (await chart.locator(".u-label").allTextContents()).slice(1);
    assert.deepEqual(names.map((name) => name.match(/^(\d) \(weight [\d.]+\)$/)[1]), ["0", "1", "2", "3", "4"]);
    assert.ok((await ticks(chart, 0)).length >= 4);
  }
  assert.deepEqual((await rows(page, "How many components")).map(([rank]) => rank), ["4", "5"]);
  await charts[0].locator(".u-over").hover();
  assert.ok((await charts[0].locator(".u-value").allTextContents()).every((value) => /\d/.test(value)));
  await charts[0].getByText(/^3 \(weight/).click();
  assert.equal(await charts[0].locator(".u-off.u-series").count(), 4);
});

test("an event is drawn against its expected band, on the table's own clock", async (context) => {
  const page = await open(context, "events");
  const [event, observed, expected] = (await rows(page, "Events"))[0];
  assert.equal(event, `1. 2024-01-10 14:00 to 16:00, ${STATIONS[2]}`);
  near(observed - expected, 3 * 900, 40);
  await page.getByRole("button", { name: event }).click();
  const chart = page.locator(".chart:focus");
  const x = await chart.evaluate(({ plot }) => plot.valToPos(Date.UTC(2024, 0, 10, 15) / 1000, "x"));
  await chart.locator(".u-over").hover({ position: { x, y: 50 } });
  const [time, ...values] = await chart.locator(".u-value").allTextContents();
  const [middle, seen, low, high] = values.map(Number);
  assert.equal(time, "2024-01-10 15:00");
  near(middle, usualRiders(2, 9, 15), 10);
  near(seen, usualRiders(2, 9, 15) + 900, 15);
  assert.ok(low < middle && middle < high && high < middle + 50);
  const times = (await ticks(chart, 0)).filter((text) => text.includes(":"));
  assert.ok(times.length >= 3 && times.every((text) => /^\d\d:00/.test(text)), times.join());
  assert.ok((await section(page, "Events").locator(".table").textContent()).includes(MARKUP));
});

test("foreground lists distinct moments, in the video's own coordinates", async (context) => {
  const page = await open(context, "street");
  const moments = await rows(page, "Busiest moments");
  const passes = moments.map(([frame]) => Math.floor(frame / 20));
  assert.deepEqual([passes[0], passes.toSorted()], [1, [0, 1, 2]]);
  const [top, bottom, left] = moments[0][3].match(/\d+/g).map(Number);
  near(top, 500, 8);
  near(bottom, 523, 8);
  near(left, 60 + 50 * (moments[0][0] % 20), 8);
  await pointAt(page, 2, (left + 20) / 720, 512 / 540);
  assert.match(await readout(page), /row: 5[01]\d.* · foreground$/);
  assert.ok((await ticks(panel(page, 0), 1)).includes("500"));
});

test("tall pictures and thick voxels keep their proportions", async (context) => {
  for (const screen of Object.keys(SCREENS)) near(await proportions(await open(context, "tall", screen)), 50 / 400, 0.005);
  const page = await open(context, "thick");
  await page.selectOption("#view", { label: "k × i" });
  near(await proportions(page), 40 / (10 * 4), 0.02);
});

test("long labels are cut to what tells them apart", async (context) => {
  for (const screen of Object.keys(SCREENS)) {
    const page = await open(context, "table", screen);
    await page.selectOption("#view", { label: "station × hour" });
    const shown = await ticks(panel(page, 0), 1);
    ["north", "south", "east", "west"].forEach((side, station) => assert.ok(shown[station].includes(side), shown.join()));
  }
});

test("on a phone, the slider changes the picture beside it", async (context) => {
  const page = await open(context, "large", "phone");
  await page.locator(".opening button").first().click();
  const picture = () => panel(page, 0).locator(".picture").evaluate((canvas) => canvas.toDataURL());
  const first = await picture();
  await page.getByRole("slider").press("ArrowRight");
  assert.notEqual(await picture(), first);
  assert.ok((await onScreen(page.getByRole("slider"))) && (await onScreen(panel(page, 0))));
});

test("names and labels stay text", async (context) => {
  const page = await open(context, "table");
  assert.equal(await page.textContent("h1"), ODD_NAME);
  await page.getByRole("slider").fill(String(STATIONS.indexOf(MARKUP)));
  assert.ok((await readout(page)).startsWith(`station: ${MARKUP};`));
  await section(page, "Leading factors").locator(".u-over").first().hover({ position: { x: 170, y: 50 } });
  assert.equal(await section(page, "Leading factors").locator(".u-value").first().textContent(), MARKUP);
  assert.equal(await page.locator("img, b").count(), 0);
  assert.equal(await page.title(), `${ODD_NAME} · Thresh`);
});

test("the command in a report reproduces its result", async (context) => {
  const page = await open(context, "table");
  const lowRank = join(work, "table/lowrank.csv");
  const expected = readFileSync(lowRank);
  rmSync(lowRank);
  const script = `thresh() { "$0" "$@"; }; ${await page.textContent("#command")}`;
  execFileSync("bash", ["-c", script, command], { cwd: work });
  assert.ok(readFileSync(lowRank).equals(expected));
});
