const DATA = JSON.parse(document.getElementById("data").textContent);

// Okabe and Ito's colours, which stay apart under colour blindness, then darker ones by Tol.
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933", "#666666"];

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en-US");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const separated = (items, separator) => items.flatMap((item, index) => (index ? [separator, item] : [item]));

const GREEK = { α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "epsilon", ζ: "zeta", θ: "theta", κ: "kappa", τ: "tau" };
const spelledOut = (text) => text.toLowerCase().replace(/[α-ω]/g, (letter) => GREEK[letter] ?? letter);

// Children are appended as nodes or as text, so nothing from a citation is ever read as markup.
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}
const el = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// The attributes that make a shape work as a button, by mouse and by keyboard.
function actsAsButton(label, action) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
  return { role: "button", tabindex: 0, "aria-label": label, onclick: action, onkeydown };
}

const PUBMED = "https://pubmed.ncbi.nlm.nih.gov/";
const externalLink = (href, text) => el("a", { href, target: "_blank", rel: "noopener" }, text);
const pubmedLink = (pmid, text = `PMID ${pmid}`) => externalLink(`${PUBMED}${pmid}/`, text);
const pubmedSearch = (query, text) => externalLink(`${PUBMED}?term=${encodeURIComponent(query)}`, text);

// The text with each [start, end) marked. Offsets count code points, as they do in the tables.
function highlightSpans(text, spans) {
  const characters = Array.from(text), pieces = [];
  let done = 0;
  for (const [start, end] of [...spans].sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start < done) continue;
    pieces.push(characters.slice(done, start).join(""), el("mark", null, characters.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, characters.slice(done).join("")];
}

// The text with each of the phrases marked where it stands as whole words, in any letter case.
function highlightPhrases(text, phrases) {
  const escaped = phrases.filter(Boolean).sort((a, b) => b.length - a.length).map((phrase) => phrase.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&"));
  if (!escaped.length) return [text];
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${escaped.join("|")})(?![\\p{L}\\p{N}])`, "giu");
  return text.split(pattern).map((piece, index) => (index % 2 ? el("mark", null, piece) : piece));
}

// A chart with axes. Each of x and y is {label, min, max, ticks, format}. Draw into `node` at `x(value)`, `y(value)`.
function chart({ width = 520, height = 320, label, x, y }) {
  const left = 54, right = width - 14, top = 12, bottom = height - 42;
  const scale = (axis, from, to) => (value) => from + ((value - axis.min) / (axis.max - axis.min || 1)) * (to - from);
  const toX = scale(x, left, right), toY = scale(y, bottom, top);
  const axes = svg("g", { class: "axis" },
    x.ticks.map((tick) => [
      svg("line", { x1: toX(tick), x2: toX(tick), y1: top, y2: bottom }),
      svg("text", { x: toX(tick), y: bottom + 16, "text-anchor": "middle" }, (x.format ?? String)(tick))]),
    y.ticks.map((tick) => [
      svg("line", { x1: left, x2: right, y1: toY(tick), y2: toY(tick) }),
      svg("text", { x: left - 6, y: toY(tick) + 4, "text-anchor": "end" }, (y.format ?? String)(tick))]),
    svg("text", { x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, x.label),
    svg("text", { transform: `translate(13 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, y.label));
  const node = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label, style: `width:100%;max-width:${width}px` }, axes);
  return { node, x: toX, y: toY };
}
