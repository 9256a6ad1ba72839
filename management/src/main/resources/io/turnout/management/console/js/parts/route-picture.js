import { h, svg } from "../dom.js";
import { visible } from "../text.js";
import { icon } from "./icons.js";

// Across in percent, and down in pixels.
const COLUMNS = [
  { title: "Exchanges", left: 0, width: 17 },
  { title: "Bindings", left: 24, width: 21 },
  { title: "Destinations", left: 52, width: 22 },
  { title: "Subscribers", left: 78, width: 22 },
];
const HEADINGS = 28;
const ROW = 42;
const NODE = 32;

export function routePicture({ nodes, tracks, rows }, tracing) {
  const height = HEADINGS + rows * ROW;
  const litLast = tracks.toSorted((a, b) => a.lit - b.lit);
  return h("div.picture", { class: tracing && "tracing", style: { height: `${height}px` } },
    svg("svg.tracks", { viewBox: `0 0 100 ${height}`, preserveAspectRatio: "none", "aria-hidden": "true" }, litLast.map(track)),
    COLUMNS.map(({ title, left }) => h("h3", { style: { left: `${left}%` } }, title)),
    nodes.map(node));
}

const topOf = row => HEADINGS + row * ROW;

function node({ column, row, label, note, lit, icon: iconName }) {
  const { left, width } = COLUMNS[column];
  const text = visible(label);
  const style = { left: `${left}%`, width: `${width}%`, top: `${topOf(row)}px` };
  return h(iconName ? "div.node" : "div.node.binding.mono", { class: lit && "lit", title: note ? `${text} (${note})` : text, style },
    iconName && icon(iconName),
    h("span.clip", text || "(no key)"),
    note && h("small", note));
}

/** A track bends in the gap after its start, and runs straight past any column that it skips. */
function track({ from, to, lit }) {
  const start = COLUMNS[from.column].left + COLUMNS[from.column].width;
  const end = COLUMNS[from.column + 1].left;
  const middle = (start + end) / 2;
  const [y1, y2] = [from, to].map(({ row }) => topOf(row) + NODE / 2);
  const d = `M${start} ${y1}C${middle} ${y1} ${middle} ${y2} ${end} ${y2}H${COLUMNS[to.column].left}`;
  return svg("path.track", { class: lit && "lit", d });
}
