// Inputs with planted faults, whose places and sizes the tests know.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const MARKUP = "</script><img src=x onerror=document.title='ran'>";
export const ODD_NAME = "<b>it's &amp; {{data}}.csv";
export const STATIONS = ["north", "south", "east", "west"]
  .map((side) => `Central Station, main concourse, ticket gates on the ${side} side, entries only`)
  .concat([MARKUP, "Harbour", "Airport", "Zoo"]);

let state = 1;
const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const two = (number) => String(number).padStart(2, "0");

function entries(Type, shape, value) {
  const values = new Type(shape.reduce((a, b) => a * b));
  const index = shape.map(() => 0);
  for (let at = 0; at < values.length; at++) {
    values[at] = value(...index);
    for (let mode = shape.length - 1; mode >= 0 && ++index[mode] === shape[mode]; mode--) index[mode] = 0;
  }
  return Buffer.from(values.buffer);
}

function npy(Type, shape, value) {
  const descr = { Uint8Array: "|u1", Float32Array: "<f4", Float64Array: "<f8" }[Type.name];
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape},), }`.padEnd(117) + "\n";
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, "latin1"), entries(Type, shape, value)]);
}

function nifti(shape, spacing, value) {
  const header = Buffer.alloc(352);
  header.writeInt32LE(348, 0);
  [3, ...shape, 1, 1, 1, 1].forEach((length, at) => header.writeInt16LE(length, 40 + 2 * at));
  [16, 32].forEach((code, at) => header.writeInt16LE(code, 70 + 2 * at));
  [1, ...spacing, 1, 1, 1, 1, 352].forEach((step, at) => header.writeFloatLE(step, 76 + 4 * at));
  header.write("n+1", 344);
  return Buffer.concat([header, entries(Float32Array, shape.toReversed(), (k, j, i) => value(i, j, k))]);
}

export const usualRiders = (station, day, hour) => (100 + 20 * station) * (day % 7 < 5 ? 1 : 0.6) * (1.5 + Math.sin(hour / 4));

// Station 2 has 900 more for three hours of day 9, and station 4 has 200 more for one of day 20.
function riders(header, when) {
  const rows = STATIONS.flatMap((name, station) => Array.from({ length: 28 * 24 }, (_, step) => {
    const [day, hour] = [Math.floor(step / 24), step % 24];
    const extra = station === 2 && day === 9 && hour >= 14 && hour < 17 ? 900 : station === 4 && step === 490 ? 200 : 0;
    const value = Math.round(usualRiders(station, day, hour) + 3 * normal() + extra);
    return `"${name}",${when(`2024-01-${two(day + 1)}`, `${two(hour)}:00`)},${value}`;
  }));
  return [header, ...rows, ""].join("\n");
}

const wave = (i, j, k) => 5 * Math.sin(i / 9) * Math.cos(j / 7) * (2 + Math.sin(k / 5)) + 0.05 * normal();

// A square of 24 pixels crosses rows 500 to 523 three times, and is doubled on its second pass.
function street(frame, y, x) {
  const [pass, step] = [Math.floor(frame / 20), frame % 20];
  const left = 60 + 50 * step;
  const moving = step >= 4 && step < 12 && y >= 500 && y < 524 && x >= left && x < left + (pass === 1 ? 48 : 24);
  return moving ? 250 : 60 + (x >> 4) + (y >> 4);
}

export function writeInputs(folder) {
  const loading = (mode, component, index) => Math.exp(-(((index - 3 - 4 * ((component * (mode + 1)) % 5)) / 2.5) ** 2));
  const files = {
    [ODD_NAME]: riders("station,day,hour,riders", (day, hour) => `${day},${hour}`),
    "timed.csv": riders("station,time,riders", (day, hour) => `${day} ${hour}`),
    // Too large for a page to hold, with two damaged slices and one spike.
    "large.npy": npy(Float32Array, [150, 70, 80], (i, j, k) =>
      wave(i, j, k) + ((i === 17 || i === 118) && uniform() < 0.3 ? 20 : 0) + (i === 77 && j === 5 && k === 61 ? -500 : 0)),
    "new.npy": npy(Float32Array, [6, 70, 80], (i, j, k) => wave(20 * i + 5, j, k) + (i === 4 && j < 30 ? 9 : 0)),
    "noise.npy": npy(Float32Array, [12, 13, 14], normal),
    "more-noise.npy": npy(Float32Array, [3, 13, 14], normal),
    "offset.npy": npy(Float64Array, [20, 21, 22], (i, j, k) => (i === 3 && j === 4 && k === 5 ? 1e9 + 77.25 : 1e9 + wave(i, j, k))),
    "five.npy": npy(Float64Array, [22, 23, 24], (...index) => 1e-3 * normal() + [0, 1, 2, 3, 4]
      .reduce((sum, component) => sum + index.reduce((product, i, mode) => product * loading(mode, component, i), 9 - component), 0)),
    "lines.npy": npy(Uint8Array, [1200, 1800], (y, x) =>
      y === 301 || y === 778 || x === 1001 ? 0 : 150 + 60 * Math.sin(x / 90) * Math.cos(y / 70) + 4 * uniform()),
    "tall.npy": npy(Uint8Array, [400, 50], (y, x) => (y === 200 && x === 20 ? 255 : 40 + y / 4 + x)),
    "thick.nii": nifti([40, 40, 10], [1, 1, 4], (i, j, k) => (i >= 10 && i < 14 && j >= 20 && j < 23 && k === 6 ? NaN : wave(i, j, k))),
    "street.npy": npy(Uint8Array, [60, 540, 720], street),
    "small.npy": npy(Uint8Array, [60, 48, 64], (frame, y, x) => 60 + y + x + 30 * uniform()),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}
