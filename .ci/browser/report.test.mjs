import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = resolve(import.meta.dirname, "../..");
const work = join(root, "target/reports-in-browser");
const command = resolve(root, process.env.THRESH ?? "thresh");
const thresh = (...words) => execFileSync(command, [...words, "--quiet"], { cwd: work });

const MARKUP = "</script><img src=x onerror=document.title='ran'>";
const ODD_NAME = "<b>it's &amp; {{data}}.csv";
let browser;

before(async () => {
  rmSync(work, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });
  thresh("demo", "-o", ".");
  writeFileSync(join(work, ODD_NAME), readFileSync(join(work, "readings.csv"), "utf8").replaceAll("Stop L", MARKUP));
  thresh("decompose", ODD_NAME, "-o", "table-parts");
  thresh("decompose", "scan.nii.gz", "-o", "scan-parts");
  thresh("project", "cube-parts/model.npz", "new-slices.npy", "--sample-mode", "0", "-o", "new-parts");
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
  });
});

after(() => browser?.close());

async function open(file) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1240, height: 900 } });
  const url = pathToFileURL(join(work, file)).href;
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== url && !request.url().startsWith("data:")) problems.push(request.url());
  });
  await page.goto(url);
  return { page, problems };
}

// The three panels, once each has been painted and the first is no longer what it was.
async function panels(page, before) {
  const painted = await page.waitForFunction((before) => {
    const canvases = [...document.querySelectorAll("#panels canvas")];
    const pictures = canvases.map((canvas) => canvas.toDataURL());
    return canvases.every((canvas) => canvas.style.aspectRatio) && pictures[0] !== before && pictures;
  }, before);
  return painted.jsonValue();
}

for (const [name, file, axes, ranked] of [
  ["volume", "scan-parts/report.html", ["k", "j", "i"], 3],
  ["photograph", "cloth-parts/report.html", ["whole", "channel"], 3],
  ["video", "street-parts/report.html", ["frame", "column", "row"], 0],
  ["table", "table-parts/report.html", ["week", "day", "station", "hour"], 4],
  ["repair", "hills-report.html", ["whole", "channel"], 0],
  ["projection", "new-parts/report.html", ["mode 0", "mode 1", "mode 2"], 3],
]) {
  test(`the report of a ${name} draws offline, and its controls work`, async () => {
    assert.ok(statSync(join(work, file)).size < 10e6);
    const { page, problems } = await open(file);
    const first = await panels(page);
    assert.equal(new Set(first).size, 3);
    await page.screenshot({ path: join(work, `${name}.png`), fullPage: true });
    assert.deepEqual(await page.locator("#axis option").allTextContents(), axes);
    assert.equal(await page.locator("#spectra .rank").count(), ranked);
    assert.ok(await page.locator("#factors polyline").count() >= 3);

    await page.selectOption("#axis", "1");
    const turned = await panels(page, first[0]);
    const position = await page.textContent("#position");
    await page.locator("#slider").press("ArrowLeft");
    await panels(page, turned[0]);
    assert.notEqual(await page.textContent("#position"), position);
    assert.deepEqual(problems, []);
  });
}

test("names and labels stay text, and the worst slice leads to its picture", async () => {
  const { page, problems } = await open("table-parts/report.html");
  assert.equal(await page.textContent("h1"), ODD_NAME);
  await page.locator("#rankings button").first().click();
  assert.equal(await page.textContent("#position"), `station: ${MARKUP}`);
  await page.locator("#missing").waitFor();
  assert.equal(await page.locator("img, b").count(), 0);
  assert.equal(await page.title(), `${ODD_NAME} · Thresh`);
  assert.deepEqual(problems, []);
});

test("the command in a report reproduces its result", async () => {
  const { page } = await open("table-parts/report.html");
  const lowRank = join(work, "table-parts/lowrank.csv");
  const expected = readFileSync(lowRank);
  rmSync(lowRank);
  const script = `thresh() { "$0" "$@"; }; ${await page.textContent("#command")}`;
  execFileSync("bash", ["-c", script, command], { cwd: work });
  assert.ok(readFileSync(lowRank).equals(expected));
});
