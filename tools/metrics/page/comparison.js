// Builds the page from the report. Names are only ever inserted as text.
const report = JSON.parse(document.getElementById("report").textContent);
const [width, height] = report.display_size;
const names = ["input", ...report.results.map((result) => result.folder), "reference"];

const COLORS = ["#f2a65a", "#62b6ff", "#e384d8", "#d8d264", "#8f8cff", "#ff7a7a"];
const CROP_WIDTH = Math.min(96, width);
const CROP_HEIGHT = Math.min(64, height);
const CROP_COUNT = 3;
const WHITE_ERROR = 64; // In 8-bit codes.
const COLUMNS = [
  { key: "psnr", title: "PSNR, dB", digits: 2 },
  { key: "ssim", title: "SSIM", digits: 4 },
  { key: "temporal_psnr", title: "Temporal, dB", digits: 2 },
  { key: "worst_tiles_psnr", title: "Worst tiles, dB", digits: 2 },
  { key: "highlights", title: "Highlights", digits: 3, merit: (share) => -Math.abs(share - 1) },
];

const find = (selector) => document.querySelector(selector);
const colorOf = (resultIndex) => COLORS[resultIndex % COLORS.length];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function figure(canvas, caption) {
  return element("figure", {}, canvas, element("figcaption", {}, caption));
}

function showScores() {
  const heading = ["Result", ...COLUMNS.map(({ title }) => title)].map((title) => element("th", {}, title));
  const rows = report.results.map((result, index) => {
    const cells = COLUMNS.map(({ key, digits, merit = (score) => score }) => {
      const best =
        report.results.length > 1 && report.results.every((other) => merit(other[key]) <= merit(result[key]));
      return element("td", { className: best ? "best" : "" }, result[key]?.toFixed(digits) ?? "–");
    });
    const swatch = element("span", { style: `color: ${colorOf(index)}` }, "● ");
    return element("tr", {}, element("td", {}, swatch, result.folder), ...cells);
  });
  find("table").append(element("tr", {}, ...heading), ...rows);
}

function showChart() {
  const plot = { left: 40, right: 470, top: 10, bottom: 128 }; // In the units of the chart's viewBox.
  const add = (tag, attributes, text = "") => {
    const node = find("#chart").appendChild(document.createElementNS(find("#chart").namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
  };
  const frames = report.results[0].frames;
  const [first, last] = [frames[0].frame, frames.at(-1).frame];
  const scores = report.results.flatMap((result) => result.frames.map(({ psnr }) => psnr));
  const lowest = Math.floor(scores.reduce((a, b) => Math.min(a, b)));
  const highest = Math.floor(scores.reduce((a, b) => Math.max(a, b))) + 1;
  const x = (frame) => plot.left + ((plot.right - plot.left) * (frame - first)) / Math.max(last - first, 1);
  const y = (psnr) => plot.bottom - ((plot.bottom - plot.top) * (psnr - lowest)) / (highest - lowest);

  for (const level of [lowest, (lowest + highest) / 2, highest]) {
    add("line", { x1: plot.left, x2: plot.right, y1: y(level), y2: y(level) });
    add("text", { x: 0, y: y(level) + 3 }, `${level} dB`);
  }
  for (const frame of [first, last]) add("text", { x: x(frame), y: plot.bottom + 16, "text-anchor": "middle" }, frame);
  report.results.forEach((result, index) => {
    const points = result.frames.map(({ frame, psnr }) => `${x(frame)},${y(psnr)}`);
    // The first point is doubled so that a lone frame still shows, as a dot.
    add("polyline", { points: [points[0], ...points].join(" "), stroke: colorOf(index) });
  });
}

// A canvas at display size; the input's larger pixels are repeated, not filtered.
async function loadPicture(url) {
  const image = element("img", { src: url });
  await new Promise((resolve) => image.addEventListener("load", resolve));
  const canvas = element("canvas", { width, height });
  Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false }).drawImage(image, 0, 0, width, height);
  return canvas;
}

// Each pixel's root mean square error over R, G and B, in 8-bit codes.
function errorsOf(picture, reference) {
  const [a, b] = [picture, reference].map((canvas) => canvas.getContext("2d").getImageData(0, 0, width, height).data);
  return new Float32Array(width * height).map((_, pixel) => {
    const at = 4 * pixel;
    return Math.sqrt(((a[at] - b[at]) ** 2 + (a[at + 1] - b[at + 1]) ** 2 + (a[at + 2] - b[at + 2]) ** 2) / 3);
  });
}

function errorMap(errors) {
  const image = new ImageData(width, height);
  image.data.fill(255);
  errors.forEach((error, pixel) => {
    // Red, green and blue rise one after the other; the array clamps each to 0..255.
    const heat = (3 * error) / WHITE_ERROR;
    for (let channel = 0; channel < 3; ++channel) image.data[4 * pixel + channel] = 255 * (heat - channel);
  });
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// The centres of the crop-sized cells with the largest squared error, no two of them neighbours.
function hardestPlaces(errorsByResult) {
  const columns = Math.ceil(width / CROP_WIDTH);
  const cells = Array.from({ length: columns * Math.ceil(height / CROP_HEIGHT) }, (_, index) => {
    return { column: index % columns, row: Math.floor(index / columns), error: 0 };
  });
  for (const errors of errorsByResult) {
    errors.forEach((error, pixel) => {
      const row = Math.floor(pixel / width / CROP_HEIGHT);
      cells[row * columns + Math.floor((pixel % width) / CROP_WIDTH)].error += error * error;
    });
  }
  const chosen = [];
  for (const cell of cells.sort((a, b) => b.error - a.error)) {
    const touches = (other) => Math.abs(other.column - cell.column) <= 1 && Math.abs(other.row - cell.row) <= 1;
    if (chosen.length < CROP_COUNT && !chosen.some(touches)) chosen.push(cell);
  }
  return chosen.map(({ column, row }) => [(column + 0.5) * CROP_WIDTH, (row + 0.5) * CROP_HEIGHT]);
}

function cropRow(pictures, [x, y]) {
  const left = Math.round(Math.max(0, Math.min(x - CROP_WIDTH / 2, width - CROP_WIDTH)));
  const top = Math.round(Math.max(0, Math.min(y - CROP_HEIGHT / 2, height - CROP_HEIGHT)));
  const crops = pictures.map((picture, index) => {
    const canvas = element("canvas", { width: CROP_WIDTH, height: CROP_HEIGHT });
    canvas.getContext("2d").drawImage(picture, -left, -top);
    return figure(canvas, index === 0 ? `${names[0]} at (${left}, ${top})` : names[index]);
  });
  return element("div", {}, ...crops);
}

async function showFrame() {
  const pictures = await Promise.all(report.shown[find("#frame").selectedIndex].pictures.map(loadPicture));

  for (const side of ["left", "right"]) {
    const select = find(`#${side}`);
    const canvas = Object.assign(find(`#${side}-picture`), { width, height });
    select.onchange = () => canvas.getContext("2d").drawImage(pictures[select.selectedIndex], 0, 0);
    select.onchange();
  }

  const errorsByResult = pictures.slice(1, -1).map((picture) => errorsOf(picture, pictures.at(-1)));
  find("#crops").replaceChildren(...hardestPlaces(errorsByResult).map((place) => cropRow(pictures, place)));

  const maps = errorsByResult.map((errors, index) => {
    const map = errorMap(errors);
    map.onclick = ({ offsetX, offsetY }) => {
      const scale = width / map.clientWidth;
      find("#crops").append(cropRow(pictures, [offsetX * scale, offsetY * scale]));
      find("#crops").lastChild.scrollIntoView({ block: "nearest" });
    };
    return figure(map, names[index + 1]);
  });
  find("#errors").replaceChildren(...maps);
}

function fillSelect(selector, labels, selectedIndex) {
  find(selector).append(...labels.map((label) => new Option(label)));
  find(selector).selectedIndex = selectedIndex;
}

find("#summary").textContent = `${report.sequence} · ${width}×${height} · ${report.results[0].frames.length} frames scored`;
showScores();
showChart();

// With several results the wipe starts between the first and the last; with one, between the input and it.
fillSelect("#left", names, report.results.length > 1 ? 1 : 0);
fillSelect("#right", names, report.results.length);
fillSelect("#frame", report.shown.map(({ frame }) => frame), report.shown.length - 1);
find("#frame").onchange = showFrame;
// Never enlarged by a fraction, which would make pixels uneven.
find("#wipe").style.maxWidth = `${width * Math.max(1, Math.floor(document.body.clientWidth / width))}px`;
find("#wipe input").oninput = ({ target }) => find("#wipe").style.setProperty("--position", `${target.value}%`);
await showFrame();
