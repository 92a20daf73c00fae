// The winner at each size and number of ranks. Sizes are the rows, which leaves the cells wide enough for names.
// The data are those of Plots.WinnerMap.

function drawMap(svg, map, available) {
  const left = 2 * MARGIN + Math.max(...map.rows.map(row => widthOf(row.label)));
  const cellWidth = Math.max(88, Math.min(420, Math.floor((available - left - MARGIN) / map.columns.length)));
  const width = Math.max(available, Math.ceil(left + cellWidth * map.columns.length + MARGIN));
  let y = begin(svg, map, width);
  map.columns.forEach((label, i) => {
    add(svg, "text", { x: left + (i + 0.5) * cellWidth, y: y + FONT_SIZE, "text-anchor": "middle" }, label);
  });
  y += LINE_HEIGHT + 2;
  for (const row of map.rows) {
    const lines = row.cells.map(cell => wrap(cell.text, cellWidth - 12).length);
    const height = Math.max(...lines) * LINE_HEIGHT + 10;
    add(svg, "text", { x: left - MARGIN, y: y + height / 2 + 4, "text-anchor": "end" }, row.label);
    row.cells.forEach((cell, i) => {
      const x = left + i * cellWidth;
      const group = add(svg, "g", { class: `cell ${cell.kind}` });
      const paint = cell.colour
        ? { fill: cell.colour, "fill-opacity": 0.3, stroke: cell.colour }
        : { fill: "none", stroke: cell.kind === "tie" ? "#8a90a0" : GRID, "stroke-dasharray": "3 3" };
      add(group, "rect", { x: x + 1.5, y: y + 1.5, width: cellWidth - 3, height: height - 3, rx: 3, ...paint });
      const top = y + (height - lines[i] * LINE_HEIGHT) / 2;
      const style = { "text-anchor": "middle", fill: cell.colour ? INK : MUTED };
      paragraph(group, cell.text, x + cellWidth / 2, top, cellWidth - 12, style);
    });
    y += height;
  }
  end(svg, width, y);
}
