// Drawing in SVG. Styles are attributes, so that a saved plot looks the same. Names are only ever text nodes.

const SVG = "http://www.w3.org/2000/svg";
const FONT = "Helvetica, Arial, sans-serif";
const FONT_SIZE = 13;
const LINE_HEIGHT = 18;
const MARGIN = 8;
const INK = "#1c2330";
const MUTED = "#555566";
const GRID = "#e6e9ee";
const ruler = document.createElement("canvas").getContext("2d");

// XML cannot hold control characters, not even escaped ones.
const printable = text => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");

function add(parent, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
  }
  element.textContent = printable(text);
  return element;
}

function widthOf(text, weight = "normal") {
  ruler.font = `${weight} ${FONT_SIZE}px ${FONT}`;
  return ruler.measureText(text).width;
}

// Breaks at spaces. A word that is too wide breaks after punctuation, or else anywhere.
function wrap(text, width, weight) {
  const fits = line => widthOf(line.trimEnd(), weight) <= width;
  const pieces = text.split(/(?<= )/)
    .flatMap(word => fits(word) ? [word] : word.split(/(?<=[_:,])(?! )/))
    .flatMap(part => fits(part) ? [part] : [...part]);
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && !fits(lines.at(-1) + piece)) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

// Writes wrapped text below top, and returns its height.
function paragraph(parent, text, x, top, width, attributes = {}) {
  const lines = wrap(text, width, attributes["font-weight"]);
  const element = add(parent, "text", attributes);
  lines.forEach((line, i) => add(element, "tspan", { x, y: top + FONT_SIZE + i * LINE_HEIGHT }, line));
  return lines.length * LINE_HEIGHT;
}

// Starts a picture with its title, and returns where the rest begins.
function begin(svg, plot, width) {
  svg.replaceChildren();
  svg.setAttribute("font-family", FONT);
  svg.setAttribute("font-size", FONT_SIZE);
  svg.setAttribute("fill", INK);
  add(svg, "title", {}, plot.title);
  add(svg, "rect", { width: "100%", height: "100%", fill: "#ffffff" });
  const room = width - 2 * MARGIN;
  const top = MARGIN + paragraph(svg, plot.title, MARGIN, MARGIN, room, { "font-weight": "bold" });
  return top + paragraph(svg, plot.note, MARGIN, top, room, { fill: MUTED }) + MARGIN;
}

function end(svg, width, bottom) {
  const height = Math.ceil(bottom + MARGIN);
  svg.setAttribute("width", width);
  svg.setAttribute("height", height);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
}

function logScale(least, most, from, to) {
  return value => from + (to - from) * Math.log(Math.min(most, Math.max(least, value)) / least) / Math.log(most / least);
}
