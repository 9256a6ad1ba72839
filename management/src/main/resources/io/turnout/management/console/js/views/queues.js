import { h } from "../dom.js";
import { NOTHING, count, short } from "../format.js";
import { empty, notice } from "../parts/states.js";
import { tableCard } from "../parts/table.js";
import { perSecond, poll } from "../poll.js";
import { visible } from "../text.js";

const TROUBLES = {
  NOT_READING: "Not reading its socket",
  AT_PREFETCH: "At its prefetch limit",
  BEHIND: "Falling behind",
  DROPPED: "Has dropped events",
};

const name = text => h("span", { title: visible(text) }, visible(text));
const figure = text => h("span", { class: (text === "0" || text === NOTHING) && "muted" }, text);
const badge = (text, kind) => h("span.badge", { class: kind }, text);

const SUBSCRIBERS = [
  ["Subscriber", null, row => name(row.name)],
  ["Takes from", null, row => (row.queue === null ? h("span.muted", "in process") : name(row.queue))],
  ["State", "tags", row => (row.trouble ? badge(TROUBLES[row.trouble], "warning") : badge("Keeping up", "good"))],
  ["Waiting", "number", row => figure(count(row.waiting))],
  ["Unacked", "number", row => figure(count(row.unacked))],
  ["Dropped", "number", row => figure(count(row.dropped))],
];

const QUEUES = [
  ["Queue", null, row => name(row.name)],
  ["Kind", "tags", row => row.traits.map(trait => badge(trait))],
  ["Ready", "number", row => figure(count(row.ready))],
  ["Unacked", "number", row => figure(count(row.unacked))],
  ["Consumers", "number", row => (row.consumers === 0 && row.ready > 0 ? badge("none", "warning") : figure(count(row.consumers)))],
  ["In/s", "number", row => figure(short(row.arrivalRate))],
  ["Out/s", "number", row => figure(short(row.deliveryRate))],
];

export function queues({ vhost, signal }) {
  const problem = notice();
  const filter = h("input", { type: "search", name: "filter", placeholder: "Filter by name", "aria-label": "Filter by name" });
  const queueTable = tableCard("Queues, longest first", QUEUES, filter);
  const subscriberTable = tableCard("Subscribers, slowest first", SUBSCRIBERS);
  let before = { rows: new Map() };

  function onAnswer({ time, queues, queueCount, subscribers, subscriberCount }) {
    const rate = (row, counter) => perSecond(row[counter], before.rows.get(row.name)?.[counter], time - before.time);
    const rows = queues.map(row => ({ ...row, arrivalRate: rate(row, "arrived"), deliveryRate: rate(row, "delivered") }));
    const none = (iconName, title, hint) =>
      filter.value ? empty(iconName, "No match", "No name contains that text.") : empty(iconName, title, hint);
    before = { time, rows: new Map(queues.map(row => [row.name, row])) };
    problem.show(null);
    queueTable.show(rows, queueCount, none("queues", "No queues", "A queue appears here when a client declares it."));
    subscriberTable.show(subscribers, subscriberCount,
      none("consumer", "No subscribers", "Network consumers and in-process subscriptions appear here."));
  }

  const query = () => ({ vhost, filter: filter.value });
  filter.oninput = poll({ path: "queues", query, everyMillis: 2000, signal, onAnswer, onError: problem.showError });
  return [problem.element, queueTable.element, subscriberTable.element];
}
