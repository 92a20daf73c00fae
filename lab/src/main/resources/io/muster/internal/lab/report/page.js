
"use strict";
// Draws each figure from its data-plot attribute. Names reach the page only as text nodes and canvas text.

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a4fbf", "#333333"];
const ALSO_RAN = "#c4c9d2";
const HEIGHT = 460;
const SIZE_UNITS = ["B", "KiB", "MiB", "GiB"];

function scaled(value, base, units, mostDecimals = 2) {
  const unit = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log(value) / Math.log(base) + 1e-9)));
  const number = value / base ** unit;
  return `${Number(number.toFixed(Math.min(mostDecimals, number < 10 ? 2 : number < 100 ? 1 : 0)))} ${units[unit]}`;
}
const size = bytes => bytes == null ? "" : scaled(bytes, 1024, SIZE_UNITS);
const time = nanos => nanos == null ? "" : scaled(nanos, 1000, ["ns", "µs", "ms", "s"]);
const withGaps = values => values.map(value => value > 0 ? value : null);

// Powers of ten, with the twos and fives between them where there is room.
function timeTicks(chart, axis, least, most) {
  const steps = most / least > 2000 ? [1] : [1, 2, 5];
  return Array.from({ length: 13 }, (unused, power) => steps.map(step => step * 10 ** power))
    .flat()
    .filter(tick => tick >= least && tick <= most);
}

// With more lines than colours, only the leaders get one.
function palette(plot) {
  const names = plot.lines.map(line => line.name);
  const coloured = [...new Set(names.length <= COLOURS.length ? names : plot.leaders)];
  return name => coloured.includes(name) ? COLOURS[coloured.indexOf(name) % COLOURS.length] : ALSO_RAN;
}

// Tints the sizes at which each leader leads, names it there, and marks the crossovers.
function drawReigns(chart, plot, colourOf) {
  const { ctx, bbox } = chart;
  const px = devicePixelRatio;
  const edges = [bbox.left, ...plot.crossovers.map(bytes => chart.valToPos(bytes, "x", true)), bbox.left + bbox.width];
  ctx.save();
  ctx.textAlign = "center";
  ctx.textBaseline = "top";
  ctx.font = `600 ${13 * px}px system-ui, sans-serif`;
  plot.leaders.forEach((name, i) => {
    const width = edges[i + 1] - edges[i];
    ctx.fillStyle = colourOf(name) + "14";
    ctx.fillRect(edges[i], bbox.top, width, bbox.height);
    ctx.fillStyle = colourOf(name);
    ctx.fillText(name, edges[i] + width / 2, bbox.top + 6 * px, Math.max(1, width - 6 * px));
    if (i > 0) {
      ctx.fillStyle = "#556";
      ctx.fillRect(edges[i], bbox.top, px, bbox.height);
      ctx.fillText("≈ " + scaled(plot.crossovers[i - 1], 1024, SIZE_UNITS, 0), edges[i], bbox.top - 16 * px);
    }
  });
  ctx.restore();
}

function draw(figure) {
  const plot = JSON.parse(figure.dataset.plot);
  const colourOf = palette(plot);
  // Later series are drawn on top.
  const lines = [...plot.lines].sort((a, b) => (colourOf(b.name) === ALSO_RAN) - (colourOf(a.name) === ALSO_RAN));
  const value = (chart, nanos) => time(nanos);
  const series = lines.map(({ name }) => {
    const stroke = colourOf(name);
    return { label: name, stroke, value, width: stroke === ALSO_RAN ? 1 : 2.5, points: { show: stroke !== ALSO_RAN, size: 6, fill: stroke } };
  });
  const data = [plot.sizes, ...lines.map(line => withGaps(line.nanos))];
  if (plot.floor.some(nanos => nanos > 0)) {
    series.push({ label: "hardware floor", stroke: "#778", dash: [5, 5], value, points: { show: false } });
    data.push(withGaps(plot.floor));
  }
  const grid = { stroke: "#00000010", width: 1 };
  const filter = (chart, splits) => splits;
  const chart = new uPlot({
    width: figure.clientWidth,
    height: HEIGHT,
    padding: [20, 30, 0, 0],
    focus: { alpha: 0.25 },
    cursor: { focus: { prox: 12 }, drag: { x: false } },
    scales: {
      x: { time: false, distr: 3, log: 2, range: (chart, least, most) => [least / 1.3, most * 1.3] },
      y: { distr: 3, range: (chart, least, most) => [least / 1.5, most * 2.2] },
    },
    axes: [
      { label: "size of a block", grid, splits: () => plot.sizes, filter, values: (chart, splits) => splits.map(size) },
      { label: "time", grid, size: 64, splits: timeTicks, filter, values: (chart, splits) => splits.map(time) },
    ],
    series: [{ label: "size", value: (chart, bytes) => size(bytes) }, ...series],
    hooks: { drawClear: lines.length > 1 ? [chart => drawReigns(chart, plot, colourOf)] : [] },
  }, data, figure);
  addEventListener("resize", () => chart.setSize({ width: figure.clientWidth, height: HEIGHT }));
}

document.querySelectorAll("figure[data-plot]").forEach(draw);
