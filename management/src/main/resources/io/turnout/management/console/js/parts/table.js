import { fill, h } from "../dom.js";
import { count } from "../format.js";

/** A card with a table. Each column is [title, class, function from a row to its cell's content]. */
export function tableCard(title, columns, ...controls) {
  const body = h("tbody");
  const head = h("thead", h("tr", columns.map(([name, kind]) => h("th", { class: kind, scope: "col" }, name))));
  const table = h("div.table", { hidden: true }, h("table", { "aria-label": title }, head, body));
  const instead = h("div", h("div.empty", h("p", "Loading…")));
  const footer = h("footer");

  function show(rows, total, whenEmpty) {
    fill(body, rows.map(row => h("tr", columns.map(([, kind, cell]) => h("td", { class: kind }, cell(row))))));
    table.hidden = rows.length === 0;
    fill(instead, table.hidden && whenEmpty);
    fill(footer, total > rows.length && `The first ${count(rows.length)} of ${count(total)}. Filter to find the others.`);
  }

  return { element: h("section.card", h("header", h("h2", title), controls), table, instead, footer), show };
}
