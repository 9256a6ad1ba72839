import { fill, h } from "../dom.js";
import { bytes, count, micros, plural, short } from "../format.js";
import { chart } from "../parts/chart.js";
import { logarithmic } from "../parts/scales.js";

const CHARTS = [
  {
    title: "Messages a second",
    series: { published: "Published", delivered: "Delivered", acked: "Acknowledged" },
    format: short,
    whenEmpty: "Taking the first readings…",
  },
  {
    title: "Latency",
    series: { p50: "p50", p99: "p99" },
    format: micros,
    scale: logarithmic,
    monitorsOnly: true,
    whenEmpty: "No deliveries to time yet",
  },
  { title: "Backlog", series: { ready: "Ready", unacked: "Unacknowledged" }, format: short, whenEmpty: "Taking the first readings…" },
];

export function overview({ session, pulse, signal }) {
  const figures = h("dl.figures");
  const charts = CHARTS.filter(({ monitorsOnly }) => session.mayMonitor || !monitorsOnly).map(chart);

  function draw() {
    if (pulse.status) fill(figures, figuresOf(session, pulse.status, pulse.samples.at(-1)));
    charts.forEach(({ show }) => show(pulse.samples));
  }

  pulse.addEventListener("change", draw, { signal });
  draw();
  const [rates, ...others] = charts.map(({ element }) => element);
  return [figures, rates, h("div.pair", others)];
}

const figuresOf = (session, status, latest) => [
  figure("Published", short(latest.published), "a second"),
  figure("Delivered", short(latest.delivered), "a second"),
  session.mayMonitor && figure("Latency, p99", micros(latest.p99), "queuing included"),
  figure("Ready", short(status.ready), `in ${plural(status.queues, "queue")}`),
  figure("Connections", count(status.connections), plural(status.consumers, "consumer")),
  status.journal && figure("Journal", bytes(status.journal.bytes), `${count(status.journal.unsynced)} not yet synced`),
];

const figure = (name, value, note) => h("div.card", h("dt", name), h("dd.figure", value), h("dd.muted", note));
