// Decodes the excerpts of the Viewer, and finds the cell that each pixel of a picture shows.

const [ORDINARY, MISSING, OUTLIER] = [1, 2, 3];

// A view may lack rows, columns or colours: mode -1 stands for them, and has one index.
const lengthOf = (mode) => (mode < 0 ? 1 : modes[mode].length);
const along = (values, mode, otherwise) => (mode < 0 ? otherwise : values[mode]);

async function decode(excerpt, { bytes, centre, scale }) {
  const stream = new Blob([fromBase64(excerpt.cells)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const strides = excerpt.counts.map((_, mode) => excerpt.counts.slice(mode + 1).reduce((a, b) => a * b, 1));
  const count = strides[0] * excerpt.counts[0];
  const stored = new (bytes ? Uint8Array : Float32Array)(buffer, 0, 2 * count);
  const real = (values) => Float64Array.from(values).map((value) => centre + scale * value);
  const [input, model] = [stored.subarray(0, count), stored.subarray(count)];
  return {
    ...excerpt,
    strides,
    to: excerpt.from.map((from, mode) => Math.min(lengthOf(mode), from + excerpt.counts[mode] * excerpt.widths[mode])),
    input: bytes ? input : real(input),
    model: bytes ? model.map((difference, cell) => input[cell] + difference) : real(model),
    states: new Uint8Array(buffer, buffer.byteLength - count),
  };
}

// The scales for the cells that a picture shows, and what they must own up to.
function survey({ layers, layer, cell }, view) {
  const found = { reach: 0, outliers: false, gaps: false };
  const [sound, all] = [[Infinity, -Infinity], [Infinity, -Infinity]];
  const widen = (range, value) => {
    if (value < range[0]) range[0] = value;
    if (value > range[1]) range[1] = value;
  };
  for (let pixel = 0; pixel < cell.length; pixel++) {
    const { input, model, states } = layers[layer[pixel]];
    for (let each = cell[pixel], end = each + lengthOf(view.colour); each < end; each++) {
      const size = states[each] === OUTLIER ? Math.abs(input[each] - model[each]) : 0;
      if (size > found.reach && size < Infinity) found.reach = size;
      found.outliers ||= states[each] === OUTLIER;
      found.gaps ||= states[each] === MISSING;
      if (Number.isFinite(model[each])) widen(sound, model[each]);
      if (states[each] === ORDINARY) widen(sound, input[each]);
      if (states[each] !== MISSING) widen(all, input[each]);
    }
  }
  // Slices share one grey scale, but for those that it would leave flat. Colours keep theirs.
  const { low, high } = report.viewer.shades;
  const overlap = Math.min(high, sound[1]) - Math.max(low, sound[0]);
  const own = view.colour < 0 && sound[0] < sound[1] && overlap < (high - low) / 5;
  [found.low, found.high] = own ? sound : [low, high];
  found.below = Math.min(all[0], sound[0]) < found.low;
  found.above = Math.max(all[1], sound[1]) > found.high;
  return found;
}

const spans = (view, mode) => mode === view.rows || mode === view.columns || mode === view.colour;
const holds = (excerpt, mode, index) => mode < 0 || (excerpt.from[mode] <= index && index < excerpt.to[mode]);
const cellAlong = (excerpt, mode, index) => (mode < 0 ? 0 : Math.floor((index - excerpt.from[mode]) / excerpt.widths[mode]));
const areaOfCell = (excerpt) => excerpt.widths.reduce((a, b) => a * b, 1);

// The excerpts that the picture through an index is made of, the coarsest first.
const layersAt = (excerpts, view, at) =>
  excerpts
    .filter((excerpt) => at.every((index, mode) => spans(view, mode) || holds(excerpt, mode, index)))
    .sort((a, b) => areaOfCell(b) - areaOfCell(a));

// The offset of the cell that holds an index, in its first channel.
const cellAt = (excerpt, view, at) =>
  at.reduce((sum, index, mode) => sum + (mode === view.colour ? 0 : cellAlong(excerpt, mode, index) * excerpt.strides[mode]), 0);

// Of a cell's channels, the one that most needs to be seen, and how much: an outlier, then a gap.
function salience(excerpt, view, cell) {
  let [most, chosen] = [0, cell];
  for (let each = cell, channels = lengthOf(view.colour); each < cell + channels; each++) {
    const state = excerpt.states[each];
    const claim = state === OUTLIER ? 2 * Number.MIN_VALUE + Math.abs(excerpt.input[each] - excerpt.model[each])
      : state === MISSING ? Number.MIN_VALUE : 0;
    if (claim > most) {
      most = claim;
      chosen = each;
    }
  }
  return { most, chosen };
}

// For each pixel along one side, the cells of an excerpt that it shows, from the first to past the last.
function cellsByPixel(excerpt, mode, [low, high], pixels, reversed) {
  const [from, to, width] = [along(excerpt.from, mode, 0), along(excerpt.to, mode, 1), along(excerpt.widths, mode, 1)];
  return Array.from({ length: pixels }, (_, place) => {
    const pixel = reversed ? pixels - 1 - place : place;
    const [start, middle, end] = [0, 0.5, 1].map((part) => low + ((pixel + part) * (high - low)) / pixels);
    if (middle < from || middle >= to) return null;
    const cell = (index) => (clamp(index, from, to) - from) / width;
    const last = Math.ceil(cell(to)) - 1;
    if (end - start <= width) return [Math.floor(cell(middle)), Math.floor(cell(middle)) + 1];
    return [Math.min(last, Math.floor(cell(start))), end >= to - 1e-6 ? last + 1 : Math.floor(cell(end))];
  });
}

// Which cell of which layer each pixel shows. One that covers many cells shows the most salient.
function pickCells(layers, view, at, frame, width, height) {
  const picks = { width, height, layers, layer: new Uint8Array(width * height), cell: new Int32Array(width * height) };
  layers.forEach((excerpt, number) => {
    const corner = cellAt(excerpt, view, at.map((index, mode) => (spans(view, mode) ? excerpt.from[mode] : index)));
    const [down, across] = [view.rows, view.columns].map((mode) => along(excerpt.strides, mode, 0));
    const rows = cellsByPixel(excerpt, view.rows, frame.rows, height, view.rising);
    const columns = cellsByPixel(excerpt, view.columns, frame.columns, width, false);
    for (let y = 0; y < height; y++) {
      for (let x = 0; rows[y] && x < width; x++) {
        if (!columns[x]) continue;
        let best = corner + rows[y][0] * down + columns[x][0] * across;
        let most = 0;
        for (let row = rows[y][0]; row < rows[y][1]; row++) {
          for (let column = columns[x][0]; column < columns[x][1]; column++) {
            const cell = corner + row * down + column * across;
            const claim = salience(excerpt, view, cell).most;
            if (claim > most) {
              most = claim;
              best = cell;
            }
          }
        }
        picks.layer[y * width + x] = number;
        picks.cell[y * width + x] = best;
      }
    }
  });
  return picks;
}
