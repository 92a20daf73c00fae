// Plots of times with their intervals. The data are those of Plots.TimePlot, where 0 stands for "not measured".

const PLOT_HEIGHT = 340;
const FLOOR = "#777788";

function timeLabel(nanos) {
  const unit = Math.max(0, Math.min(3, Math.floor(Math.log10(nanos) / 3 + 1e-9)));
  return `${+(nanos / 1000 ** unit).toPrecision(3)} ${["ns", "us", "ms", "s"][unit]}`;
}

// One very wide interval must not flatten the lines, so it is cut off at the edge.
function timeRange(points) {
  return [
    Math.min(...points.map(point => Math.max(point.low || point.nanos, point.nanos / 3))) / 1.15,
    Math.max(...points.map(point => Math.min(point.high || point.nanos, point.nanos * 3))) * 1.15,
  ];
}

// The finest round times that stay the given distance apart.
function timeTicks(least, most, scale, distance) {
  const choices = [[1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9], [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1]]
    .map(steps => Array.from({ length: 14 }, (unused, power) => steps.map(step => step * 10 ** (power - 1)))
      .flat()
      .filter(tick => tick >= least && tick <= most));
  const apart = (kept, tick) => kept.length === 0 || Math.abs(scale(tick) - scale(kept.at(-1))) >= distance;
  const thinned = choices.map(ticks => ticks.reduce((kept, tick) => apart(kept, tick) ? [...kept, tick] : kept, []));
  const usable = thinned.filter(ticks => ticks.length > 1);
  return usable.find(ticks => ticks.length === choices[thinned.indexOf(ticks)].length) ?? usable.at(-1) ?? thinned[0];
}

// The runs of neighbouring points that pass the test, each point with its x.
function runs(points, xs, test) {
  const all = [[]];
  points.forEach((point, i) => test(point) ? all.at(-1).push({ ...point, x: xs[i] }) : all.push([]));
  return all.filter(run => run.length > 0);
}

function drawSeries(parent, series, xs, y) {
  const group = add(parent, "g", { class: "series" });
  const at = (x, nanos) => `${x.toFixed(1)},${y(nanos).toFixed(1)}`;
  for (const run of runs(series.times, xs, point => point.high)) {
    const wide = run.length > 1 ? run : [-5, 5].map(offset => ({ ...run[0], x: run[0].x + offset }));
    const outline = [...wide.map(p => at(p.x, p.high)), ...wide.map(p => at(p.x, p.low)).reverse()];
    const paint = { fill: series.colour, "fill-opacity": series.minor ? 0.08 : 0.22 };
    add(group, "polygon", { class: "band", points: outline.join(" "), ...paint });
  }
  for (const run of runs(series.times, xs, point => point.nanos)) {
    add(group, "polyline", { points: run.map(p => at(p.x, p.nanos)).join(" "), fill: "none", ...stroke(series) });
    const r = series.minor ? 1.5 : 3;
    run.forEach(p => add(group, "circle", { cx: p.x, cy: y(p.nanos), r, fill: series.colour }));
  }
  return group;
}

function stroke(series) {
  return { stroke: series.colour, "stroke-width": series.minor ? 1 : 2, "stroke-dasharray": series.dashes ?? "none" };
}

// Returns the elements that show each series' value, and the legend's bottom. Pointing at an entry fades the others.
function drawLegend(svg, all, groups, top, width) {
  const valueWidth = Math.max(...all.flatMap(series => series.times).map(point => widthOf(point.text)));
  const nameWidth = Math.max(...all.map(series => widthOf(series.name)));
  const room = width - 2 * MARGIN;
  const entryWidth = Math.min(room, 28 + nameWidth + 16 + valueWidth);
  const stacked = entryWidth === room;
  const perColumn = Math.ceil(all.length / (all.length > 6 ? Math.floor((room + 24) / (entryWidth + 24)) : 1));
  let bottom = top;
  let y = top;
  const values = all.map((series, i) => {
    const x = MARGIN + Math.floor(i / perColumn) * (entryWidth + 24);
    if (i % perColumn === 0) y = top;
    const entry = add(svg, "g", { class: "legend" });
    add(entry, "line", { x1: x, x2: x + 20, y1: y + 9, y2: y + 9, ...stroke(series) });
    const height = paragraph(entry, series.name, x + 28, y, entryWidth - 28, { class: "name" });
    y += stacked ? height : 0;
    const place = { x: x + 28 + (stacked ? 0 : nameWidth + 16), y: y + FONT_SIZE };
    const value = add(entry, "text", { class: "value", ...place, fill: MUTED });
    y += LINE_HEIGHT + 2;
    bottom = Math.max(bottom, y);
    entry.onpointerenter = () => groups.forEach((group, each) => group.classList.toggle("faded", each !== series));
    entry.onpointerleave = () => groups.forEach(group => group.classList.remove("faded"));
    return value;
  });
  return { values, bottom };
}

// Times over sizes or ranks. The legend has the values at one of them, which the pointer or the arrow keys choose.
function drawLines(svg, plot, width) {
  const floor = { name: "hardware floor", colour: FLOOR, dashes: "5 4", minor: true, times: plot.floor };
  const all = plot.floor.some(point => point.nanos) ? [...plot.lines, floor] : plot.lines;
  const top = begin(svg, plot, width);
  const [left, right, bottom] = [62, width - MARGIN, top + PLOT_HEIGHT];
  const positions = plot.ticks.map(tick => Math.max(1, tick.value));
  const x = logScale(positions[0], Math.max(2, positions.at(-1)), left + 16, right - 20);
  const xs = positions.map(x);
  const [least, most] = timeRange(all.flatMap(series => series.times).filter(point => point.nanos));
  const y = logScale(least, most, bottom, top);

  for (const tick of timeTicks(least, most, y, 24)) {
    add(svg, "line", { x1: left, x2: right, y1: y(tick), y2: y(tick), stroke: GRID });
    add(svg, "text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end", fill: MUTED }, timeLabel(tick));
  }
  let free = 0;
  plot.ticks.forEach(({ label }, i) => {
    add(svg, "line", { x1: xs[i], x2: xs[i], y1: top, y2: bottom, stroke: GRID });
    if (xs[i] - widthOf(label) / 2 >= free) {
      add(svg, "text", { x: xs[i], y: bottom + 17, "text-anchor": "middle", fill: MUTED }, label);
      free = xs[i] + widthOf(label) / 2 + 10;
    }
  });
  add(svg, "rect", { x: left, y: top, width: right - left, height: PLOT_HEIGHT, fill: "none", stroke: "#c4c9d2" });
  add(svg, "text", { x: (left + right) / 2, y: bottom + 36, "text-anchor": "middle" }, plot.axis);
  free = 0;
  for (const at of plot.crossovers.map(x)) {
    add(svg, "line", { class: "crossover", x1: at, x2: at, y1: top + LINE_HEIGHT, y2: bottom, stroke: "#8a90a0" });
    if (at >= free) {
      const place = { x: Math.min(at, right - 32), y: top + FONT_SIZE, "text-anchor": "middle" };
      add(svg, "text", { ...place, fill: MUTED }, "crossover");
      free = at + widthOf("crossover") + 16;
    }
  }
  const cursor = add(svg, "line", { y1: top, y2: bottom, stroke: MUTED, "stroke-dasharray": "2 3" });
  const minorFirst = [...all].sort((a, b) => b.minor - a.minor);
  const groups = new Map(minorFirst.map(series => [series, drawSeries(svg, series, xs, y)]));

  const heading = add(svg, "text", { class: "chosen", x: MARGIN, y: bottom + 62, "font-weight": "bold" });
  const legend = drawLegend(svg, all, groups, bottom + 70, width);
  end(svg, width, legend.bottom);

  function choose(index) {
    plot.chosen = Math.max(0, Math.min(xs.length - 1, index));
    ["x1", "x2"].forEach(name => cursor.setAttribute(name, xs[plot.chosen]));
    heading.textContent = plot.ticks[plot.chosen].heading;
    all.forEach((series, i) => legend.values[i].textContent = series.times[plot.chosen].text);
  }
  choose(plot.chosen ?? xs.length - 1);
  svg.tabIndex = 0;
  svg.onkeydown = event => choose(plot.chosen + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0));
  svg.onpointermove = svg.onpointerdown = event => {
    const box = svg.getBoundingClientRect();
    const distances = xs.map(each => Math.abs(event.clientX - box.left - each));
    if (event.clientY - box.top <= bottom) choose(distances.indexOf(Math.min(...distances)));
  };
}

// A single point: a row for each contender, fastest first.
function drawRows(svg, plot, width) {
  const all = [...plot.lines].sort((a, b) => a.times[0].nanos - b.times[0].nanos);
  const top = begin(svg, plot, width);
  const labelWidth = Math.max(...all.flatMap(series => [widthOf(series.name), widthOf(series.times[0].text)]));
  const left = MARGIN + Math.min(labelWidth, width * 0.45) + 12;
  const [least, most] = timeRange(all.map(series => series.times[0]));
  const x = logScale(least, most, left + 8, width - 28);
  const grid = add(svg, "g");
  let y = top;
  for (const { name, colour, times: [point] } of all) {
    const row = add(svg, "g", { class: "legend" });
    const room = left - MARGIN - 11;
    let height = paragraph(row, name, MARGIN, y, room, { class: "name" });
    height += paragraph(row, point.text, MARGIN, y + height, room, { class: "value", fill: MUTED });
    const cy = y + height / 2;
    if (point.high) {
      const size = { width: x(point.high) - x(point.low), height: 18 };
      add(row, "rect", { class: "band", x: x(point.low), y: cy - 9, ...size, fill: colour, "fill-opacity": 0.3 });
    }
    add(row, "circle", { cx: x(point.nanos), cy, r: 4, fill: colour });
    y += height + 8;
    add(grid, "line", { x1: MARGIN, x2: width - MARGIN, y1: y - 4, y2: y - 4, stroke: GRID });
  }
  for (const tick of timeTicks(least, most, x, 52)) {
    add(grid, "line", { x1: x(tick), x2: x(tick), y1: top, y2: y, stroke: GRID });
    add(grid, "text", { x: x(tick), y: y + 14, "text-anchor": "middle", fill: MUTED }, timeLabel(tick));
  }
  end(svg, width, y + LINE_HEIGHT);
}
