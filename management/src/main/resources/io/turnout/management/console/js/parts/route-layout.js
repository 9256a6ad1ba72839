import { plural } from "../format.js";

const KINDS = {
  EXCHANGE: { icon: "exchange", note: "exchange", column: 2 },
  QUEUE: { icon: "queues", column: 2 },
  SUBSCRIPTION: { icon: "subscription", note: "in process", column: 3 },
};

/** Gives each binding a row, puts all else in the row of its first binding, and lists the tracks between them. */
export function layOut({ bindings, consumers }, tracedExchange) {
  const nodes = new Map();
  const tracks = [];

  function place(identity, column, row, lit, looks) {
    const id = JSON.stringify(identity);
    if (!nodes.has(id)) nodes.set(id, { ...looks, column, row });
    const node = nodes.get(id);
    node.lit ||= lit;
    return node;
  }

  bindings.forEach(({ source, type, pattern, destination, kind, lit }, row) => {
    const exchange = place(["source", source], 0, row, lit || source === tracedExchange,
      { icon: "exchange", label: source, note: type });
    const binding = place(["binding", row], 1, row, lit, { label: pattern });
    const target = place([kind, destination], KINDS[kind].column, row, lit, { ...KINDS[kind], label: destination });
    tracks.push({ from: exchange, to: binding, lit }, { from: binding, to: target, lit });
    if (kind === "EXCHANGE") {
      const onward = bindings.findIndex(other => other.source === destination);
      if (onward >= 0) target.note = onward > target.row ? "goes on below" : "goes on above";
    } else if (kind === "QUEUE") {
      const group = consumers.find(({ queue }) => queue === destination);
      if (group) {
        const label = group.count === 1 && group.name ? group.name : plural(group.count, "consumer");
        const consumer = place(["consumers", destination], 3, target.row, lit, { icon: "consumer", label });
        tracks.push({ from: target, to: consumer, lit });
      } else {
        target.note = "no consumer";
      }
    }
  });
  return { nodes: [...nodes.values()], tracks, rows: bindings.length };
}
