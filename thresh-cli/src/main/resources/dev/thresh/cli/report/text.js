// Elements, numbers and labels. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);
const { report, warnings, modes } = JSON.parse(byId("data").textContent);

function html(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const fromBase64 = (text) =>
  Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

// So many significant digits, or all those before the point.
function brief(value, digits = 3) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "missing" : value > 0 ? "∞" : "-∞";
  const size = Math.abs(value);
  const plain = size === 0 || (size >= 1e-4 && size < 1e9);
  const whole = plain && size >= 1 ? 1 + Math.floor(Math.log10(size)) : 0;
  const rounded = Number(value.toPrecision(clamp(Math.max(digits, whole), 1, 16)));
  return plain ? String(rounded) : rounded.toExponential().replace("+", "");
}

// The same for a value that must be told from others as near as `difference`.
function beside(value, difference, digits = 3) {
  const more = Math.ceil(Math.log10(Math.abs(value / difference)));
  return brief(value, digits + (more > 0 && more < Infinity ? more : 0));
}

// The indices of a mode whose labels the page holds, ascending.
const labelled = (mode) => (modes[mode].known ??= Object.keys(modes[mode].labels).map(Number));

const label = (mode, index) =>
  modes[mode].labels[index] ?? (labelled(mode).length ? `#${index}` : String(index));

const naming = (mode, text) => `${modes[mode].name}: ${text}`;

// Cuts texts to so many letters, keeping of each the part that tells it from the others.
function abbreviate(texts, room) {
  const spelt = texts.map((text) => [...text]);
  const cut = spelt.map((letters) => {
    if (letters.length <= room) return letters.join("");
    const shared = Math.max(0, ...spelt.filter((other) => other !== letters)
      .map((other) => letters.findIndex((letter, at) => letter !== other[at])));
    if (shared < room - 1) return letters.slice(0, room - 1).join("") + "…";
    const head = Math.floor(room / 4);
    const tail = room - head - 1;
    const word = Math.max(letters.lastIndexOf(" ", shared) + 1, shared - tail + 3);
    const start = Math.min(word, letters.length - tail);
    const rest = start + tail < letters.length ? [...letters.slice(start, start + tail - 1), "…"] : letters.slice(start);
    return [...letters.slice(0, head), "…", ...rest].join("");
  });
  return cut.map((text, at) => (cut.indexOf(text) === cut.lastIndexOf(text) ? text : `${text.slice(0, -3)}…${at + 1}`));
}
