import { fill, h, svg } from "../dom.js";
import { time } from "../format.js";
import { HISTORY_MILLIS } from "../pulse.js";
import { linear } from "./scales.js";

const SHORTEST_MILLIS = 60_000;

/** A card with a line for each of the series, which map a sample's field to its label. */
export function chart({ title, series, format, whenEmpty, scale = linear }) {
  const names = Object.keys(series);
  const values = names.map(() => h("b"));
  const legend = names.map((name, i) => h(`span.legend.series-${i}`, series[name], values[i]));
  const plot = h("div.plot", { role: "img", "aria-label": `Chart: ${title}` });
  let samples = [];
  let pointer = null;

  function draw() {
    const end = samples.at(-1)?.time ?? Date.now();
    const span = Math.min(HISTORY_MILLIS, Math.max(SHORTEST_MILLIS, end - (samples[0]?.time ?? end)));
    const all = samples.flatMap(sample => names.map(name => sample[name])).filter(value => value != null);
    const { levels, height } = scale(all);
    const x = at => 100 - (100 * (end - at)) / span;
    const y = value => 100 - 100 * height(value);
    const read = pointer === null ? samples.at(-1) : samples.find(sample => x(sample.time) >= pointer);
    const every = span > 2 * SHORTEST_MILLIS ? 60_000 : 20_000;
    const times = Array.from({ length: Math.ceil(span / every) }, (_, i) => end - (end % every) - i * every);

    names.forEach((name, i) => (values[i].textContent = format(read?.[name])));
    fill(plot,
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        svg("path.grid", { d: levels.map(level => `M0 ${y(level)}H100`).join("") }),
        names.map((name, i) => line(i, runs(samples, name, x, y))).reverse(),
        pointer !== null && read && svg("path.cursor", { d: `M${x(read.time)} 0V100` })),
      levels.map(level => h("span.tick.y", { style: { top: `${y(level)}%` } }, format(level))),
      times.filter(at => x(at) > 3 && x(at) < 97).map(at => h("span.tick.x", { style: { left: `${x(at)}%` } }, time(at))),
      all.length === 0 && h("span.waiting", whenEmpty));
  }

  plot.onpointermove = event => {
    const box = plot.getBoundingClientRect();
    pointer = (100 * (event.clientX - box.left)) / box.width;
    draw();
  };
  plot.onpointerleave = () => ((pointer = null), draw());
  return { element: h("section.card", h("header", h("h2", title), legend), plot), show: next => ((samples = next), draw()) };
}

/** Splits a series into runs of points, so that a time without a reading stays a gap. */
function runs(samples, name, x, y) {
  const all = [[]];
  for (const sample of samples) {
    if (sample[name] == null) all.push([]);
    else all.at(-1).push([x(sample.time), y(sample[name])]);
  }
  return all.filter(run => run.length > 0);
}

const line = (index, pieces) =>
  svg(`g.series-${index}`,
    index === 0 && svg("path.area", { d: pieces.map(run => `M${run[0][0]} 100L${run.join("L")}V100Z`).join("") }),
    svg("path.line", { "stroke-linecap": "round", d: pieces.map(run => `M${run.join("L")}h0`).join("") }));
