// Draws each figure from its data-plot attribute, as wide as the page, with a button that saves it.

function save(svg, name) {
  const text = '<?xml version="1.0" encoding="UTF-8"?>\n' + new XMLSerializer().serializeToString(svg);
  const link = document.createElement("a");
  link.href = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(text);
  link.download = name;
  link.click();
}

for (const figure of document.querySelectorAll("figure[data-plot]")) {
  const plot = JSON.parse(figure.dataset.plot);
  const drawer = figure.classList.contains("map") ? drawMap : plot.ticks.length > 1 ? drawLines : drawRows;
  const svg = add(figure.appendChild(document.createElement("div")), "svg");
  const button = figure.appendChild(document.createElement("button"));
  button.textContent = "Save as SVG";
  button.onclick = () => save(svg, plot.file);
  let drawn = 0;
  const draw = () => {
    const width = Math.max(280, figure.clientWidth);
    if (width !== drawn) drawer(svg, plot, drawn = width);
  };
  draw();
  addEventListener("resize", draw);
}
